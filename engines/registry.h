// The engines by name.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "pipeline/engine.h"

namespace ibweave {

// Our own.
std::span<const Engine> engines();
// Ours, and then `outside`.
std::vector<std::string_view> engine_names(const std::optional<Engine>& outside = {});
// Throws Error with the names that there are.
Engine engine_named(std::string_view name, const std::optional<Engine>& outside = {});

}  // namespace ibweave
