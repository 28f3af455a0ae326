// All that routing is told besides the fabric.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "fabric/workload.h"
#include "routing/lanes/path_sl_plan.h"
#include "routing/lanes/vl_plan.h"
#include "routing/repair/diversions.h"

namespace ibweave {

struct RouteOptions {
    std::optional<PathSlScheme> lanes{};  // unset: the engine's own choice
    std::vector<Sl> lane_sls{};           // empty: all
    std::vector<Vl> lane_vls{};           // empty: all
    unsigned threads = 0;
    double rebalance_threshold = 1.1;
    double lossy_threshold = std::numeric_limits<double>::infinity();
    bool is_uniform = false;    // the demand is all hosts sending to all, whatever else could be inferred
    bool keeps_routes = false;  // those that are found in force
    bool operator==(const RouteOptions&) const = default;
};

// What the operator asks of a change.
enum class Wish : std::uint8_t {
    None,       // then routes that were kept stay so
    Keep,       // only faults are repaired, from now on
    Rebalance,  // the best tables
};

struct Request {
    RouteOptions options{};
    bool qos = false;
    Sl2VlMap configured_sl2vl = default_sl2vl_map();  // qos_sl2vl
    Roles roles{};
    Tuning tuning{};
    Budget budget{};
    Progress progress{};
    std::optional<Workload> workload{};  // unset without a file that names one
    std::vector<Diversion> diversions{};
    Wish wish = Wish::None;
    double allowed_dark_pairs = 0;  // on the way to better tables
    PortPartitions partitions{};    // empty if all hosts may talk

    DemandSources demand_sources() const {
        return {!options.is_uniform, &partitions, workload ? &*workload : nullptr};
    }
    VlAllowance vl_allowance() const { return {qos, options.lane_sls, options.lane_vls, configured_sl2vl}; }
    bool operator==(const Request&) const = default;
};

}  // namespace ibweave
