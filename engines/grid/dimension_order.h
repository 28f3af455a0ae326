// The strategies that a KNS and a HyperX share.
#pragma once

#include "routing/balance/strategy.h"
#include "topology/grid.h"

namespace ibweave {

// Dimension order, and with detours too if the grid has faults.
void add_dimension_order(std::vector<Strategy>& to, const Problem& problem,
                         const std::shared_ptr<const Grid>& grid);

}  // namespace ibweave
