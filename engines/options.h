// The options that `ibweave route` and the plugin's `event_plugin_options` share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/path_lanes.h"

namespace CLI {
class App;
}

namespace ibweave {

struct RouteOptions {
    std::optional<LaneMapping> lanes{};  // unset: the engine's own choice
    std::vector<Sl> lane_sls{};          // empty: all
    std::vector<Vl> lane_vls{};          // empty: all
    unsigned threads = 0;
    std::string drain_file{};
    double rebalance_threshold = 1.1;
    bool operator==(const RouteOptions&) const = default;
};

void add_route_options(CLI::App& arguments, RouteOptions& options);

// All plugins share one string, so words that are not ours only get a warning. A bad value leaves that one
// option at its default, with a warning.
RouteOptions parse_plugin_options(const std::string& text, std::vector<std::string>& warnings);

}  // namespace ibweave
