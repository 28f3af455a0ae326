// Routing that starts from the tables in use, and changes as few entries as safety and balance allow.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "routing/balance/strategy.h"
#include "routing/repair/old_routes.h"

namespace ibweave {

// What the mended tables are held against.
struct FreshStart {
    const Solution& solution;
    const std::vector<Strategy>& strategies;
    const std::vector<EndpointId>& host_order;
    bool is_optimum = false;  // of a regular fabric that has all its cables
};

struct RerouteLimits {
    double rebalance = 1.1;  // times the fresh peak load: above it, working routes move
    double lossy = 1.5;      // above this, even if that takes another rule and some pairs go dark
    std::function<bool(const Routes&)> can_reach_without_loss;
};

// The previous tables, mended under their own rule while that serves, and otherwise under the one that most
// of their entries obey. Nothing where the fresh start should replace them: when a repair has made the
// optimum possible, or when they would be too far behind it.
std::optional<Solution> reroute(const Problem& problem, const FreshStart& fresh,
                                const PreviousRoutes& previous, const RerouteLimits& limits);

}  // namespace ibweave
