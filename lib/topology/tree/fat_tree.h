#pragma once

#include <span>
#include <vector>

#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

struct FatTree {
    Shape shape;
    unsigned height = 0;  // the number of levels
    // Depth first, so that the leaves of each subtree are neighbours in the list.
    std::vector<SwitchId> leaves;
    // A plane is what stays joined above a switch when all lower levels are taken away. This numbers each
    // switch's plane among those in its children's plane, alike in every subtree, whatever the ports.
    std::vector<unsigned> plane;
    // By level: how many planes a switch chooses among going up, and the usual number of cables to each.
    std::vector<unsigned> planes_above;
    std::vector<unsigned> cables_above;
    // No switch has two parents in one plane: a generalised fat tree, perhaps with parts missing.
    bool regular = true;
    double share_with_ancestor = 1;  // of the pairs of leaves, from a sample
};

// `roots`, when two or more are given, are the top level. Throws Mismatch.
FatTree recognise_fat_tree(const SwitchGraph& graph, std::span<const SwitchId> roots = {});

}  // namespace ibweave
