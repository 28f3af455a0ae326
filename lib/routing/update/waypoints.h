// A lossless way between two tables whose direct change would drop packets. Our own derivation.
//
// Two tables that obey one turn rule can change into each other without a loss. So a chain of rules will do,
// in which each has connected routes in common with the next. A spanning tree gives such routes, and any tree
// obeys up/down from any of its switches. The chain therefore runs from the old rule to up/down along a tree
// that it allows, through further up/down orders, to up/down along a tree that the new rule allows.
#pragma once

#include <optional>

#include "fabric/update_plan.h"

namespace ibweave {

// Blanks only what ends a loop in force. Nothing if no such tree is found for one of the two sides.
std::optional<UpdatePlan> plan_by_waypoints(const Transition& transition);

}  // namespace ibweave
