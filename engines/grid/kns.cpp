// Hybrid-DOR (Peñaranda et al. 2012): a router leaves by the lowest dimension in which it differs from the
// destination, and the line's subnet delivers to the right coordinate.
#include "engines/engines.h"
#include "engines/general_strategies.h"
#include "engines/grid/dimension_order.h"
#include "engines/grid/grid_faults.h"
#include "engines/grid/grid_rule.h"

namespace ibweave {

Proposal propose_kns(const Survey& survey, Grid kns) {
    const Problem& problem = survey.problem;
    const auto grid = std::make_shared<const Grid>(std::move(kns));
    Proposal proposal{grid->shape};
    const bool intact = is_intact(problem.graph, *grid);
    const bool has_crossbars = *std::max_element(grid->shape.level.begin(), grid->shape.level.end()) == 1;
    const std::size_t dimensions = grid->extent.size();
    proposal.gains_from_layers =
        !intact && has_crossbars && dimensions >= 2 && dimensions <= kMaxArrivalClasses;
    if (proposal.gains_from_layers && problem.layers > 1) {
        const SwitchId root = soundest_router(problem.graph, *grid);
        add_strategies(proposal.strategies, problem, "dimension order with detours on a second VL",
                       [&problem, grid, root] { return two_layer_kns_rule(problem.graph, *grid, root); },
                       {Paths::Minimal, Paths::Detours});
    }
    add_dimension_order(proposal.strategies, problem, grid);
    if (!intact) add_up_down(proposal.strategies, problem, 1);
    return proposal;
}

}  // namespace ibweave
