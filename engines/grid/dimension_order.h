// The strategies that a KNS and a HyperX share.
#pragma once

#include "engines/grid/grid_faults.h"
#include "routing/balance/strategy.h"

namespace ibweave {

using GridRule = TurnRule (*)(const SwitchGraph&, const Grid&, const Slabs&);

// Routes that keep to dimension order where they can, under that rule.
Strategy dimension_order(std::string name, const Problem& problem, const std::shared_ptr<const Grid>& grid,
                         GridRule rule, Paths paths);

// What is left to try where those fall short: one layer with detours, and then up/down on `layers`.
void add_grid_detours(std::vector<Strategy>& to, const Problem& problem,
                      const std::shared_ptr<const Grid>& grid, unsigned layers);

}  // namespace ibweave
