#pragma once

#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

// A general shape with coordinates and missing cables added, if the fabric is a torus or mesh of two or more
// dimensions. A ring of four switches counts as two dimensions of two.
Shape with_lattice(const SwitchGraph& graph, Shape general);

}  // namespace ibweave
