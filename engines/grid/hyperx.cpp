// Dimension order on a HyperX, hypercube or flattened butterfly.
#include "engines/engines.h"
#include "engines/general_strategies.h"
#include "engines/grid/dimension_order.h"
#include "engines/grid/grid_faults.h"

namespace ibweave {

Proposal propose_hyperx(const Survey& survey, Grid hyperx) {
    const Problem& problem = survey.problem;
    const auto grid = std::make_shared<const Grid>(std::move(hyperx));
    Proposal proposal{grid->shape};
    if (is_intact(problem.graph, *grid)) {
        add_dimension_order(proposal.strategies, problem, grid);
        return proposal;
    }
    // A broken route takes two hops within its line, or a backbone. With many faults, up/down can do better.
    proposal.gains_from_layers = true;
    add_dimension_order_with_detours(proposal.strategies, problem, grid);
    add_up_down(proposal.strategies, problem, problem.layers);
    return proposal;
}

}  // namespace ibweave
