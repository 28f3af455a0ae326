// Hybrid-DOR (Peñaranda et al. 2012): a router leaves by the lowest dimension in which it differs from the
// destination, and the line's subnet delivers to the right coordinate.
#include <algorithm>

#include "engines/engines.h"
#include "engines/grid/dimension_order.h"
#include "engines/grid/grid_rule.h"

namespace ibweave {
namespace {

bool has_a_two_layer_rule(const Grid& grid) {
    const bool has_crossbars = std::ranges::max(grid.shape.level) == 1;
    return has_crossbars && grid.extent.size() >= 2 && grid.extent.size() <= kMaxArrivalClasses;
}

// By dimension.
std::vector<unsigned> hosts_on_subnets(const SwitchGraph& graph, const Grid& grid) {
    std::vector<unsigned> hosts(grid.extent.size());
    for (const GridLine& line : grid.lines) {
        for (const SwitchId at : line.subnet) hosts[line.dimension] += graph.hosts(at);
    }
    return hosts;
}

}  // namespace

Proposal propose_kns(const Survey& survey, Grid kns) {
    const Problem& problem = survey.problem;
    Proposal proposal{kns.shape};
    // A host on a subnet can use dimension order only if that subnet's dimension comes first.
    const std::vector<unsigned> misplaced = hosts_on_subnets(problem.graph, kns);
    const auto most = std::ranges::max_element(misplaced);
    kns.swap_dimensions(0, most - misplaced.begin());
    const auto grid = std::make_shared<const Grid>(std::move(kns));

    std::vector<Strategy>& strategies = proposal.strategies;
    if (is_intact(problem.graph, *grid) && *most == 0) {
        strategies = {dimension_order("dimension order", problem, grid, strict_grid_rule, Paths::Minimal)};
    } else {
        // Faults force turns back to an earlier dimension, which a second VL allows in more places.
        proposal.gains_from_layers = has_a_two_layer_rule(*grid);
        if (proposal.gains_from_layers && problem.layers > 1) {
            strategies = {dimension_order("dimension order with detours on a second VL", problem, grid,
                                          two_layer_kns_rule, Paths::Detours)};
        }
    }
    add_grid_detours(strategies, problem, grid, 1);
    return proposal;
}

}  // namespace ibweave
