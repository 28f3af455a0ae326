// Moves the routes that are in the way of a change onto others, which suit both the tables in force and the
// target.
#pragma once

#include "fabric/update_plan.h"
#include "graph/switch_graph.h"

namespace ibweave {

// The tables of `transition.from`, with new routes toward each host whose routes are broken, or close a cycle
// with those of `transition.to`. Where it finds none for a host, its entries stay.
ForwardingTables with_detours(const Transition& transition, const SwitchGraph& graph);

}  // namespace ibweave
