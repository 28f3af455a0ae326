// Which of the known topologies a fabric is.
#pragma once

#include <variant>

#include "topology/fat_tree.h"
#include "topology/grid.h"
#include "topology/groups.h"

namespace ibweave {

struct GeneralGraph {
    Shape shape;
};

// All that the recogniser found, for the engine to go on with. Its shape's kind tells a KNS from a HyperX,
// and a Dragonfly from a Megafly.
using Topology = std::variant<GeneralGraph, FatTree, Grid, Groups>;

// The topology that fits best.
Topology recognise(const SwitchGraph& graph);
const Shape& shape_of(const Topology& topology);

// For those who only draw or describe the fabric.
Shape recognise_shape(const Fabric& fabric);

}  // namespace ibweave
