// Hybrid-DOR (Peñaranda et al. 2012): a router leaves by the lowest dimension in which it differs from the
// destination, and the line's subnet delivers to the right coordinate.
#include <algorithm>

#include "engines/engines.h"
#include "engines/general_strategies.h"
#include "engines/grid/dimension_order.h"
#include "engines/grid/grid_faults.h"
#include "engines/grid/grid_rule.h"

namespace ibweave {
namespace {

bool has_a_two_layer_rule(const Grid& grid) {
    const bool has_crossbars = std::ranges::max(grid.shape.level) == 1;
    return has_crossbars && grid.extent.size() >= 2 && grid.extent.size() <= kMaxArrivalClasses;
}

void add_two_layer_order(std::vector<Strategy>& to, const Problem& problem,
                         const std::shared_ptr<const Grid>& grid) {
    const SwitchId root = soundest_router(problem.graph, *grid);
    add_strategies(to, problem, "dimension order with detours on a second VL",
                   [&problem, grid, root] { return two_layer_kns_rule(problem.graph, *grid, root); },
                   {Paths::Minimal, Paths::Detours});
    for (const SwitchId other : grid->routers) {
        to.back().kindred_rules.emplace_back(
            [&problem, grid, other] { return two_layer_kns_rule(problem.graph, *grid, other); });
    }
}

}  // namespace

Proposal propose_kns(const Survey& survey, Grid kns) {
    const Problem& problem = survey.problem;
    const auto grid = std::make_shared<const Grid>(std::move(kns));
    Proposal proposal{grid->shape};
    if (is_intact(problem.graph, *grid)) {
        add_dimension_order(proposal.strategies, problem, grid);
        return proposal;
    }
    // Faults force turns back to an earlier dimension: on a second VL where there is one, or over a backbone.
    // With many faults, up/down can do better than either.
    proposal.gains_from_layers = has_a_two_layer_rule(*grid);
    if (proposal.gains_from_layers && problem.layers > 1)
        add_two_layer_order(proposal.strategies, problem, grid);
    add_dimension_order_with_detours(proposal.strategies, problem, grid);
    add_up_down(proposal.strategies, problem, 1);
    return proposal;
}

}  // namespace ibweave
