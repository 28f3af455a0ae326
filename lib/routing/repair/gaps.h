// The routes that a turn rule leaves out beside switches that take no table. A gap is a switch that takes
// its table and has no sure route to a LID, although a way leads there that crosses no fixed switch.
#pragma once

#include "fabric/update_plan.h"
#include "graph/switch_graph.h"

namespace ibweave {

// By switch: whether its packets get to the switch of `lid` by entries that are not in doubt. All are false
// if that switch surely drops them.
std::vector<bool> served_switches(const Fabric& fabric, Lid lid, std::span<const Port> ports,
                                  const Hindrances& hindrances);

// Only those towards hosts count.
std::size_t count_gaps(const SwitchGraph& graph, const ForwardingTables& tables,
                       const Hindrances& hindrances);

enum class Transit : std::uint8_t { None, ThroughFixed };

// Sends each switch without a sure route to a neighbour that has one, whatever the rule says, unless that
// would close a loop with the other routes or the multicast trees of `tables`.
void close_gaps(const SwitchGraph& graph, const Hindrances& hindrances, Transit transit, Tables& tables);

}  // namespace ibweave
