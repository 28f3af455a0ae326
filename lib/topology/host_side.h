#pragma once

#include <vector>

#include "graph/switch_graph.h"

namespace ibweave {

// Splits a connected graph in two so that nearly every cable joins the sides, as in a tree or a KNS, even
// when a few cables are misplaced. True marks the side with more hosts.
std::vector<bool> host_side(const SwitchGraph& graph);

}  // namespace ibweave
