// The strategies that a KNS and a HyperX share.
#pragma once

#include "routing/balance/strategy.h"
#include "topology/grid.h"

namespace ibweave {

// For an intact grid.
void add_dimension_order(std::vector<Strategy>& to, const Problem& problem,
                         const std::shared_ptr<const Grid>& grid);

// For one with faults, on one VL.
void add_dimension_order_with_detours(std::vector<Strategy>& to, const Problem& problem,
                                      const std::shared_ptr<const Grid>& grid);

}  // namespace ibweave
