// What tables were made under, and their entries do not tell. Rerouting goes on from it.
#pragma once

#include <string>

#include "pipeline/in_force.h"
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
    std::vector<SwitchId> avoided{};  // the rule routes round them, since switches took no table
    bool is_unfinished = false;       // it was stored before the change to its tables, which never ended
    bool is_kept = false;             // only faults are repaired, until the operator asks for balance
};

// Tells one routing from another by its routes between switches, which stay as hosts come and go.
std::uint64_t fingerprint(const Fabric& fabric, const ForwardingTables& tables);

// What is in use now.
struct Previous {
    const Fabric& fabric;
    const Tables& tables;
    const RoutingState* state = nullptr;  // null for another engine's tables, and for ours from a dump
    // What the switches hold. If null, that is `tables`.
    const InForce* in_force = nullptr;
    // The other end of a change that was cut short, whose rule some entries obey.
    const Previous* unfinished = nullptr;

    // The branches of the multicast backbone that `now` still has; none without the routing state.
    std::vector<ChannelId> backbone_in(const Fabric& now) const;
};

// From each parent to its child, in the order in which the rule lets them grow.
std::vector<ChannelId> branches_of(const Fabric& fabric, const MulticastBackbone& backbone,
                                   const TurnRule& rule);

// New roles call for other routes, however well the old ones work.
bool has_the_same_roles(const Problem& problem, const Previous& previous);

}  // namespace ibweave
