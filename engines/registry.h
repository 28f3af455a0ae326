#pragma once

#include <span>
#include <string_view>

#include "pipeline/engine.h"

namespace ibweave {

std::span<const Engine> engines();
std::span<const std::string_view> engine_names();
// Throws Error with the names that there are.
const Engine& engine_named(std::string_view name);

}  // namespace ibweave
