// Routing that starts from the tables in use, and changes as few entries as safety and balance allow.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "routing/repair/repair.h"

namespace ibweave {

// What the repaired tables are held against.
struct FreshStart {
    const Solution& solution;
    const std::vector<Strategy>& strategies;
    const std::vector<EndpointId>& host_order;
    bool is_optimum = false;  // of a regular fabric that has all its cables
};

struct RerouteLimits {
    double rebalance;  // times the fresh peak load: above it, working routes move
    double lossy;      // above this, even if that takes another rule and some pairs go dark
    std::function<bool(const Routes&)> can_reach_without_loss;
};

struct Rerouted {
    Solution solution;
    Repair::Outcome outcome;
};

// The previous tables, repaired under their own rule while that connects everything, and otherwise under the
// one that most of their entries obey. Nothing where the full routing should replace them: when a repair has
// made the optimum possible, or when they are out of balance and the limits allow the change.
std::optional<Rerouted> reroute(const Problem& problem, const FreshStart& fresh,
                                const PreviousRoutes& previous, const RerouteLimits& limits);

// The previous tables, repaired under their own rule, if that alone keeps them within `threshold` of the last
// full routing. So the work follows the damage. Nothing where only a full routing can tell what is best.
std::optional<Solution> reroute_in_place(const Problem& problem, const Baseline& last, bool is_optimum,
                                         const PreviousRoutes& previous, double threshold);

}  // namespace ibweave
