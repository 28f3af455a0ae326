#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "fabric/link_rate.h"

namespace ibweave {

// --rate
void add_rate_option(CLI::App& app, std::optional<LinkRate>& rate, const char* help);

}  // namespace ibweave
