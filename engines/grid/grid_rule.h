// Dimension order on a KNS or HyperX, extended so that it survives faults. Our own derivation.
#pragma once

#include "engines/grid/grid_faults.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

// One layer. Within a slab come first its parts but the root, then the lines between the parts up to the
// root, then the root, and then those lines down. Every dimension-order route is legal, and a broken one
// crosses a root.
TurnRule grid_rule(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs);

// For an intact grid: one dimension after the other, so that each pair has one route. Multicast obeys the
// above.
TurnRule strict_grid_rule(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs);

// Two layers, for a KNS with crossbars and 2 to kMaxArrivalClasses dimensions. Routes round a fault may cross
// any sound slab, because a crossbar puts what comes from such a slab on layer 1. May leave pairs without a
// route.
TurnRule two_layer_kns_rule(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs);

}  // namespace ibweave
