// What an engine proposes, and the routes that come of it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "routing/balance/class_levelling.h"
#include "routing/trees/multicast_backbone.h"
#include "routing/trees/routes.h"

namespace ibweave {

enum class Paths {
    Minimal,  // the shortest that the rule allows
    Detours,  // any that the rule allows
};

// Writes the hosts' entries in place of the balancing rounds.
using Formula = std::function<void(Routes&, const HostClass&)>;

struct Strategy {
    std::string name;                // for the log: "dimension order"
    std::function<TurnRule()> rule;  // called only if the strategy gets its turn
    Paths paths = Paths::Minimal;
    Formula formula{};
    // Rules of the same kind, such as from other roots, which tables in use may obey better.
    std::vector<std::function<TurnRule()>> rule_variants{};
    // It seldom wins unless the best peak load so far is above this times the search bound, so only a small
    // fabric tries it otherwise.
    double tried_above = 0;
    bool serves_any_graph = false;
    bool frees_first_hop = false;
    // It is tried after all others, and in full, since a trial does not tell how its peak will end.
    bool is_last_resort = false;
    // For a baseline: the routes stay as the formula has written them, and the first such strategy that fits
    // wins.
    bool is_left_unbalanced = false;

    // Rounds with detours cost so much that such strategies first compete in short trials.
    bool has_trial() const { return paths == Paths::Detours && !formula; }
};

struct Solution {
    // With routes to the switches and a multicast tree, but none to hosts yet. Throws Mismatch.
    static Solution start(const Problem& problem, const Strategy* strategy, TurnRule rule);

    const Strategy* strategy = nullptr;  // null for routes that were repaired with no full routing
    std::unique_ptr<Routes> routes;
    MulticastBackbone backbone;
    std::vector<double> peaks{};        // of scaled load, by class of hosts, once it is balanced
    std::vector<ClassResult> served{};  // likewise, by class of the demand
};

}  // namespace ibweave
