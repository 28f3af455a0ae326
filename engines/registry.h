#pragma once

#include <span>
#include <string_view>

namespace ibweave {

// The names that `routing_engine` and `-e` accept. Each view is null-terminated.
std::span<const std::string_view> engine_names();

}  // namespace ibweave
