// Dimension order on a HyperX, hypercube or flattened butterfly.
#include "engines/engines.h"
#include "engines/grid/dimension_order.h"
#include "engines/grid/grid_rule.h"

namespace ibweave {

Proposal propose_hyperx(const Survey& survey, Grid hyperx) {
    const Problem& problem = survey.problem;
    const auto grid = std::make_shared<const Grid>(std::move(hyperx));
    Proposal proposal{.shape = grid->shape, .gains_from_layers = !is_intact(problem.graph, *grid)};
    if (!proposal.gains_from_layers)
        proposal.strategies = {
            dimension_order("dimension order", problem, grid, strict_grid_rule, Paths::Minimal)};
    // A broken route takes two hops within its line, or crosses a root slab.
    add_grid_detours(proposal.strategies, problem, grid, problem.layers);
    return proposal;
}

}  // namespace ibweave
