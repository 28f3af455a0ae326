// Dimension order on a HyperX, hypercube or flattened butterfly.
#include "engines/engines.h"
#include "routing/general_strategies.h"
#include "routing/grid_faults.h"

namespace ibweave {

Proposal propose_hyperx(const Survey& survey) {
    const Problem& problem = survey.problem;
    const auto grid = std::make_shared<const Grid>(recognise_hyperx(survey.cabled));
    Proposal proposal{grid->shape};
    add_dimension_order(proposal.strategies, problem, grid);
    proposal.gains_from_layers = !is_intact(problem.graph, *grid);
    if (proposal.gains_from_layers) add_up_down(proposal.strategies, problem, problem.layers);
    return proposal;
}

}  // namespace ibweave
