#include "engines/grid/dimension_order.h"

#include <algorithm>

#include "engines/general_strategies.h"
#include "engines/grid/grid_faults.h"
#include "engines/grid/grid_rule.h"

namespace ibweave {
namespace {

// Parallel cables and tree subnets do.
bool leaves_a_choice(const Problem& problem, const Grid& grid) {
    std::size_t neighbours = 0;
    for (SwitchId at{0}; at < problem.graph.size(); ++at) neighbours += problem.graph.neighbours(at).size();
    return neighbours < problem.graph.link_count() || std::ranges::max(grid.shape.level) > 1;
}

void take_the_only_route(Routes& routes, const HostClass& hosts) {
    for (const Destination& to : hosts) routes.use_shortest_tree(to);
}

}  // namespace

void add_dimension_order(std::vector<Strategy>& to, const Problem& problem,
                         const std::shared_ptr<const Grid>& grid) {
    const SwitchId root = soundest_router(problem.graph, *grid);
    const auto strict = [&problem, grid, root] { return strict_grid_rule(problem.graph, *grid, root); };
    to.push_back({"dimension order", strict, Paths::Minimal});
    if (!leaves_a_choice(problem, *grid)) to.back().formula = take_the_only_route;
}

void add_dimension_order_with_detours(std::vector<Strategy>& to, const Problem& problem,
                                      const std::shared_ptr<const Grid>& grid) {
    const SwitchId root = soundest_router(problem.graph, *grid);
    const auto forgiving = [&problem, grid, root] { return grid_rule(problem.graph, *grid, root); };
    add_strategies(to, problem, "dimension order with detours", forgiving, {Paths::Minimal, Paths::Detours});
    for (const SwitchId other : grid->routers)
        to.back().kindred_rules.emplace_back(
            [&problem, grid, other] { return grid_rule(problem.graph, *grid, other); });
}

}  // namespace ibweave
