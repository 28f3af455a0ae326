// What tables were made under, and their entries do not tell. Rerouting goes on from it.
#pragma once

#include <string>

#include "fabric/update_plan.h"
#include "routing/lanes/path_sl_plan.h"
#include "routing/repair/baseline.h"
#include "routing/traffic/fitting.h"

namespace ibweave {

// In the indices of the tables' fabric.
struct RoutingState {
    std::string engine;
    Roles roles;
    unsigned layers = 1;  // that a rule could have used
    TurnRule rule;
    PathSlKeys path_sl_keys{};
    std::uint64_t fingerprint = 0;  // of the tables
    Baseline baseline{};
    TrafficFit fit{};
    // Takes the diversions back. It is not stored, so after a restart they are entries like any other.
    Stage undiverting{};
};

// Tells one routing from another by its routes between switches, which stay as hosts come and go.
std::uint64_t fingerprint(const Fabric& fabric, const ForwardingTables& tables);

// What is in use now.
struct Previous {
    const Fabric& fabric;
    const Tables& tables;
    const RoutingState* state = nullptr;  // null for another engine's tables, and for ours from a dump
};

// New roles call for other routes, however well the old ones work.
bool has_the_same_roles(const Problem& problem, const Previous& previous);

}  // namespace ibweave
