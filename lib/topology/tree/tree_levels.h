// Which level of a tree each switch is on. Leaves are level 0.
#pragma once

#include <span>
#include <vector>

#include "graph/switch_graph.h"

namespace ibweave {

// From the cabling of a connected graph. Leaves may be empty and spines may have hosts.
std::vector<unsigned> infer_levels(const SwitchGraph& graph);

// By distance from switches that the operator named as the top.
std::vector<unsigned> levels_below(const SwitchGraph& graph, std::span<const SwitchId> roots);

}  // namespace ibweave
