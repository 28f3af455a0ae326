// All that routing is told besides the fabric.
#pragma once

#include <optional>
#include <vector>

#include "routing/lanes/lane_plan.h"
#include "routing/lanes/path_lanes.h"

namespace ibweave {

struct RouteOptions {
    std::optional<LaneMapping> lanes{};  // unset: the engine's own choice
    std::vector<Sl> lane_sls{};          // empty: all
    std::vector<Vl> lane_vls{};          // empty: all
    unsigned threads = 0;
    double rebalance_threshold = 1.1;
    bool operator==(const RouteOptions&) const = default;
};

struct Request {
    RouteOptions options{};
    bool qos = false;
    LaneMap configured_lanes = default_lane_map();  // qos_sl2vl
    Roles roles{};

    LaneBudget lane_budget() const { return {qos, options.lane_sls, options.lane_vls, configured_lanes}; }
    bool operator==(const Request&) const = default;
};

}  // namespace ibweave
