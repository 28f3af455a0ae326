// What an engine proposes, and the routes that come of it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "routing/trees/multicast_backbone.h"
#include "routing/trees/routes.h"

namespace ibweave {

enum class Paths {
    Minimal,  // the shortest that the rule allows
    Detours,  // any that the rule allows
};

struct Strategy {
    std::string name;                // for the log: "dimension order"
    std::function<TurnRule()> rule;  // called only if the strategy gets its turn
    Paths paths = Paths::Minimal;
    // If set, it writes the hosts' entries in place of the balancing rounds.
    std::function<void(Routes&, const HostClass&)> formula{};
    // Rules of the same kind, such as from other roots, which tables in use may obey better.
    std::vector<std::function<TurnRule()>> kindred_rules{};
};

struct Solution {
    // With routes to the switches and a multicast tree, but none to hosts yet. Throws Mismatch.
    static Solution start(const Problem& problem, const Strategy& strategy, TurnRule rule);

    const Strategy* strategy = nullptr;
    std::unique_ptr<Routes> routes;
    MulticastBackbone backbone;
};

}  // namespace ibweave
