// The check that a healing passes before it is sent. It follows only the routes that change, and shares no
// logic with the code that found them.
#pragma once

#include "analysis/diff/plan_check.h"
#include "analysis/verify/used_turns.h"

namespace ibweave {

struct Damage {
    const Fabric& fabric;
    const ForwardingTables& tables;          // verified before the damage
    const analysis::UsedTurns& turns;        // of that verdict
    const std::vector<CableId>& dead;        // ascending
    std::span<const ChannelId> multicast{};  // the ports of the trees that stay, members included
};

// The stages are safe if no mix of a stage's old and new entries breaks a route that works, or has a
// forwarding loop or, on any mix of SLs, a credit loop of host traffic.
PlanVerdict check_healing(const Damage& damage, std::span<const Stage> stages);

}  // namespace ibweave
