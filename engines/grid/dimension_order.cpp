#include "engines/grid/dimension_order.h"

#include "engines/general_strategies.h"
#include "engines/grid/grid_faults.h"
#include "engines/grid/grid_rule.h"

namespace ibweave {

void add_dimension_order(std::vector<Strategy>& to, const Problem& problem,
                         const std::shared_ptr<const Grid>& grid) {
    const SwitchId root = soundest_router(problem.graph, *grid);
    const auto strict = [&problem, grid, root] { return strict_grid_rule(problem.graph, *grid, root); };
    const auto forgiving = [&problem, grid, root] { return grid_rule(problem.graph, *grid, root); };
    if (is_intact(problem.graph, *grid)) {
        // Parallel cables, tree subnets and LMC leave a choice.
        const bool has_one_lid_each =
            problem.classes.empty() || problem.classes.front().front().lid_count == 1;
        if (has_one_lid_each) to.push_back({"dimension order", strict, Paths::Unique});
        to.push_back({"dimension order", strict, Paths::Minimal});
    } else {
        add_strategies(to, problem, "dimension order with detours", forgiving,
                       {Paths::Minimal, Paths::Detours});
    }
}

}  // namespace ibweave
