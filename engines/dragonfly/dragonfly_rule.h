#pragma once

#include "routing/rules/turn_rule.h"
#include "topology/groups/groups.h"

namespace ibweave {

// Local, global, local, with the last local hop on a later layer. Detours through a third group go up and
// then down in an order of the groups that starts at `root_group`: with two layers through that group alone,
// with three through any earlier one. The detours are our own derivation. May leave pairs without a route.
TurnRule dragonfly_rule(const SwitchGraph& graph, const Groups& groups, unsigned root_group, unsigned layers);

// The same on two layers, with the detours left to multicast. Where a detour is the shorter route, it would
// overload the root group.
TurnRule direct_dragonfly_rule(const SwitchGraph& graph, const Groups& groups);

}  // namespace ibweave
