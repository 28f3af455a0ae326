#include "topology/faults/recognise.h"

#include <algorithm>
#include <array>

#include "topology/faults/core.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// With one dimension, a KNS is a tree and is better routed as one.
Topology as_kns(const SwitchGraph& graph) {
    Grid grid = recognise_kns(graph);
    if (grid.extent.size() < 2) throw Mismatch("it has one dimension");
    return grid;
}

// Two groups are also two trees with their spines joined, which nobody calls a Megafly.
Topology as_megafly(const SwitchGraph& graph) {
    Groups groups = recognise_megafly(graph);
    if (groups.members.size() < 3) throw Mismatch("it has two groups");
    return groups;
}

}  // namespace

Topology recognise(const SwitchGraph& graph, ShapeKind likeliest) {
    using Recogniser = std::pair<ShapeKind, Topology (*)(const SwitchGraph&)>;
    // Small fabrics can fit several; the earlier one describes them better.
    std::array<Recogniser, 5> recognisers{{
        {ShapeKind::Kns, as_kns},
        {ShapeKind::Megafly, as_megafly},
        {ShapeKind::FatTree,
         [](const SwitchGraph& cabled) -> Topology { return recognise_fat_tree(cabled); }},
        {ShapeKind::HyperX, [](const SwitchGraph& cabled) -> Topology { return recognise_hyperx(cabled); }},
        {ShapeKind::Dragonfly,
         [](const SwitchGraph& cabled) -> Topology { return recognise_dragonfly(cabled); }},
    }};
    std::stable_partition(recognisers.begin(), recognisers.end(),
                          [&](const Recogniser& each) { return each.first == likeliest; });
    for (const auto& [kind, recogniser] : recognisers) {
        try {
            return recogniser(graph);
        } catch (const Mismatch&) {
            continue;
        }
    }
    return GeneralGraph{nameless_shape(graph.size())};
}

const Shape& shape_of(const Topology& topology) {
    return std::visit([](const auto& known) -> const Shape& { return known.shape; }, topology);
}

Shape recognise_shape(const Fabric& fabric) {
    return find_core(SwitchGraph::cabled(fabric));
}

}  // namespace ibweave
