// Dimension order on a KNS or HyperX, extended so that it survives faults. Our own derivation.
#pragma once

#include <vector>

#include "routing/rules/turn_rule.h"
#include "topology/grid.h"

namespace ibweave {

// One layer. A backbone of all lines of the last dimension, and just enough others to join them at `root`,
// comes last and is routed up/down. The other lines come first, by dimension. Every dimension-order route
// is legal, and the backbone serves the pairs whose route is broken.
TurnRule grid_rule(const SwitchGraph& graph, const Grid& grid, SwitchId root);

// For an intact grid: the same with the backbone left to multicast, so that each pair has one route.
TurnRule strict_grid_rule(const SwitchGraph& graph, const Grid& grid, SwitchId root);

// Two layers, for a KNS with crossbars and 2 to kMaxArrivalClasses dimensions. Routes round a fault may cross
// any slab that has no fault, because a crossbar puts what comes from such a slab on layer 1. May leave pairs
// without a route.
TurnRule two_layer_kns_rule(const SwitchGraph& graph, const Grid& grid, SwitchId root);

}  // namespace ibweave
