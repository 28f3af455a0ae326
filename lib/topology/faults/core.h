// The regular core of a fabric: the topology that explains it with the fewest departures.
#pragma once

#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

// The core is the fabric less the stray switches and surplus cables of the result, plus its missing cables.
// Where two readings do equally well, only the faults that they agree on are given.
Shape find_core(const SwitchGraph& cabled);

}  // namespace ibweave
