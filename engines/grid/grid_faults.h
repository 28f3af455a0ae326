// Where the usable cables fall short of a grid.
#pragma once

#include <vector>

#include "topology/grid.h"

namespace ibweave {

// Whether no cable, router or line of the grid is missing from `graph`.
bool is_intact(const SwitchGraph& graph, const Grid& grid);

// By switch: how many dimensions a router has no usable cable in, or line mates that it lacks one to.
std::vector<unsigned> faults_at_routers(const SwitchGraph& graph, const Grid& grid);

// The router to root a rule at: the one whose lines have the fewest faults.
SwitchId soundest_router(const SwitchGraph& graph, const Grid& grid);

}  // namespace ibweave
