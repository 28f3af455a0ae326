// Which of the known topologies a fabric is.
#pragma once

#include <variant>

#include "topology/grid/grid.h"
#include "topology/groups/groups.h"
#include "topology/tree/fat_tree.h"

namespace ibweave {

struct GeneralGraph {
    Shape shape;
};

// All that the recogniser found, for the engine to go on with. Its shape's kind tells a KNS from a HyperX,
// and a Dragonfly from a Megafly.
using Topology = std::variant<GeneralGraph, FatTree, Grid, Groups>;

// The first topology whose engine can route the fabric. Recognisers are lenient, since a rule that fits
// loosely often balances well, so this is no name to tell a person.
Topology recognise(const SwitchGraph& graph, ShapeKind likeliest = ShapeKind::General);
const Shape& shape_of(const Topology& topology);

// For those who draw or describe the fabric: see find_core().
Shape recognise_shape(const Fabric& fabric);

}  // namespace ibweave
