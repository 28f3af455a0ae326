// What an engine proposes, and the search for the best of its proposals.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "routing/trees/multicast_backbone.h"
#include "routing/trees/routes.h"

namespace ibweave {

enum class Paths {
    Unique,   // the shortest, with no balancing: for a rule that leaves no choice
    Minimal,  // the shortest that the rule allows
    Detours,  // any that the rule allows
};

struct Strategy {
    std::string name;                // for the log: "dimension order"
    std::function<TurnRule()> rule;  // called only if the strategy gets its turn
    Paths paths = Paths::Minimal;
    // If set, it writes the hosts' entries in place of the balancing rounds.
    std::function<void(Routes&, const HostClass&)> formula{};
    bool keeps_shifts_apart = false;
};

struct Solution {
    // With routes to the switches and a multicast tree, but none to hosts yet. Throws Mismatch.
    static Solution start(const Problem& problem, const Strategy& strategy, TurnRule rule);

    const Strategy* strategy = nullptr;
    std::unique_ptr<Routes> routes;
    MulticastBackbone backbone;
    Quality quality{};  // of the first class of hosts
    double bound = 0;
};

// Tries the minimal strategies in turn, and stops at one that is near the search bound. Failing that, it
// gives each strategy with detours a short trial and the best two a full one. Throws Mismatch if no rule
// serves all pairs.
Solution solve(const Problem& problem, const std::vector<Strategy>& strategies);

}  // namespace ibweave
