// Balances the demand's classes in turn, by moving single entries. No class may raise the peak of another.
#pragma once

#include "routing/balance/loads.h"

namespace ibweave {

// How well routes serve one class of the demand.
struct ClassResult {
    DemandClass::Kind kind = DemandClass::Kind::Hosts;
    // Its peak load over its aim, at least 1. The aim is the search bound, or a full link if that is more.
    double excess = 1;
};

struct LevellingLimits {
    bool detours = false;
    std::span<const ClassResult> good_enough{};  // by class, or empty
    const ForwardingTables* keep = nullptr;      // if given, entries that equal these stay
    bool moves_nothing = false;
    bool lowers_the_rest = false;  // the routes were not made for the hosts outside the bottlenecks
};

// Returns a result for each class.
std::vector<ClassResult> level_classes(Routes& routes, const LevellingLimits& limits);

// The search for routes has given the hosts behind bottlenecks no traffic, and so all the same tree.
void spread_hosts_set_aside(Routes& routes);

}  // namespace ibweave
