// Groups of switches with global cables between nearly every two groups.
#pragma once

#include <vector>

#include "graph/disjoint_sets.h"
#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

struct Groups {
    Shape shape;
    std::vector<std::vector<SwitchId>> members;

    unsigned of(SwitchId at) const { return shape.coordinates[at][0]; }
};

// Numbers the sets as groups, and notes missing global cables. `shape.level` is set already. Throws Mismatch
// unless the groups are joined each to each.
void adopt_groups(const SwitchGraph& graph, SwitchSets& sets, Groups& groups);

// Each throws Mismatch. A Dragonfly's groups are cliques; a Megafly's are two-level fat trees.
Groups recognise_dragonfly(const SwitchGraph& graph);
Groups recognise_megafly(const SwitchGraph& graph);

}  // namespace ibweave
