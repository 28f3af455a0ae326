#pragma once

#include <span>
#include <string_view>

namespace ibweave {

struct Proposal;
struct Survey;

struct Engine {
    std::string_view name;      // for `routing_engine` and `-e`; null-terminated
    std::string_view topology;  // what it needs, to follow "the fabric is not"; empty if it takes any
    Proposal (*propose)(const Survey&);
    bool spreads_paths = false;  // hands out path SLs unless told otherwise
};

std::span<const Engine> engines();
std::span<const std::string_view> engine_names();
// Throws Error with the names that there are.
const Engine& engine_named(std::string_view name);

}  // namespace ibweave
