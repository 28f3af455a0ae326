// Checks of one multicast group's tree. Its members are the ports in its table that lead to an endpoint.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/verify/verify.h"

namespace ibweave {

// For a subnet manager, group by group; `turns` starts as a copy of *Verdict::turns, and `ports` ascend.
// Checks the tree, and that it closes no credit loop with host traffic and the groups admitted before.
// Only a sound group's turns are added. A tree that brings no new turn needs no search.
TrafficVerdict admit_multicast(const Fabric& fabric, analysis::UsedTurns& turns, Lid group,
                               std::span<const ChannelId> ports);

namespace analysis {

// Empty if each member's packets reach each other member that cables join it to, and no switch twice.
std::string multicast_problem(const Fabric& fabric, Lid group, std::span<const ChannelId> ports);

// The turns that the members' packets take on those SLs, as host traffic.
std::vector<TurnUse> multicast_turns(const Fabric& fabric, const Sl2VlIndex& sl2vl,
                                     std::span<const ChannelId> ports, SlSet sls);

}  // namespace analysis
}  // namespace ibweave
