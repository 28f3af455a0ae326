// Orders of the switches for up_down_rule(). In each, every switch but the first of its component has an
// earlier neighbour.
#pragma once

#include <vector>

#include "base/parallel.h"
#include "graph/switch_graph.h"

namespace ibweave {

// Next comes the switch with the most cables to those already placed and, of those, the one met last.
// That finishes one line or group before the next; growing outwards evenly loads a torus five times more.
std::vector<SwitchId> adjacency_order(const SwitchGraph& graph, SwitchId root);

// Switches without hosts come as early as they can, and chance decides the rest. A switch that comes late
// passes on little, so one with hosts keeps its few cables for them.
std::vector<SwitchId> hosts_last_order(const SwitchGraph& graph, std::uint64_t seed);

// For a tree: one leaf, its ancestors, and then the rest from the top down. Routes that climb the levels and
// descend stay legal, and the leaf lets spines reach each other. Of up to `most_roots` leaves, it
// takes the one that forbids the fewest such routes.
std::vector<SwitchId> level_order(const SwitchGraph& graph, const std::vector<unsigned>& level,
                                  std::size_t most_roots, const Workers& workers);

}  // namespace ibweave
