#include "topology/shape.h"

#include <array>

#include "topology/fat_tree.h"
#include "topology/grid.h"
#include "topology/groups.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// With one dimension, a KNS is a tree and is better routed as one.
Shape kns_shape(const SwitchGraph& graph) {
    Grid grid = recognise_kns(graph);
    if (grid.extent.size() < 2) throw Mismatch("it has one dimension");
    return std::move(grid.shape);
}

// Two groups are also two trees with their spines joined, which nobody calls a Megafly.
Shape megafly_shape(const SwitchGraph& graph) {
    Groups groups = recognise_megafly(graph);
    if (groups.members.size() < 3) throw Mismatch("it has two groups");
    return std::move(groups.shape);
}

}  // namespace

Shape general_shape(const Fabric& fabric) {
    Shape shape;
    shape.summary = fabric.switches().empty() ? "no switch" : "general graph";
    shape.level.assign(fabric.switches().size(), 0);
    return shape;
}

Shape recognise_shape(const Fabric& fabric) {
    // Small fabrics can fit several; the earlier one describes them better.
    constexpr std::array<Shape (*)(const SwitchGraph&), 5> kRecognisers{
        kns_shape,
        megafly_shape,
        [](const SwitchGraph& graph) { return recognise_fat_tree(graph).shape; },
        [](const SwitchGraph& graph) { return recognise_hyperx(graph).shape; },
        [](const SwitchGraph& graph) { return recognise_dragonfly(graph).shape; },
    };
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    for (const auto recognise : kRecognisers) {
        try {
            return recognise(graph);
        } catch (const Mismatch&) {
            continue;
        }
    }
    return general_shape(fabric);
}

}  // namespace ibweave
