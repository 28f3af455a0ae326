#pragma once

#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

// A general shape with coordinates and missing cables if the fabric is a torus or mesh of two or more
// dimensions. A ring of four switches counts as two dimensions of two.
Shape lattice_shape(const SwitchGraph& graph);

}  // namespace ibweave
