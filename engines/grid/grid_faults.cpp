#include "engines/grid/grid_faults.h"

#include <algorithm>
#include <numeric>

namespace ibweave {

std::vector<unsigned> faults_at_routers(const SwitchGraph& graph, const Grid& grid) {
    const bool has_subnets = grid.shape.kind == ShapeKind::Kns;
    std::vector<unsigned> faults(graph.size());
    for (const SwitchId router : grid.routers) {
        std::vector<unsigned> mates(grid.extent.size());
        SwitchId last = kNone;
        for (const Link& link : graph.links(router)) {
            const unsigned line = grid.line_of[link.channel];
            if (line != kNone && link.to != last) ++mates[grid.lines[line].dimension];
            last = link.to;
        }
        for (std::size_t d = 0; d < mates.size(); ++d) {
            const unsigned wanted = has_subnets ? 1 : grid.extent[d] - 1;
            faults[router] += wanted - std::min(wanted, mates[d]);
        }
    }
    return faults;
}

bool is_intact(const SwitchGraph& graph, const Grid& grid) {
    const std::vector<unsigned> faults = faults_at_routers(graph, grid);
    const std::size_t places =
        std::accumulate(grid.extent.begin(), grid.extent.end(), std::size_t{1}, std::multiplies());
    return grid.routers.size() == places && grid.shape.miscabling.missing.empty() &&
           std::all_of(faults.begin(), faults.end(), [](unsigned count) { return count == 0; });
}

SwitchId soundest_router(const SwitchGraph& graph, const Grid& grid) {
    const std::vector<unsigned> faults = faults_at_routers(graph, grid);
    // A fault weighs more the lower the dimension of the line, since fewer such lines are on the backbone.
    std::vector<std::size_t> weight(graph.size());
    for (const GridLine& line : grid.lines) {
        std::size_t on_line = grid.extent[line.dimension] -
                              std::min<std::size_t>(line.routers.size(), grid.extent[line.dimension]);
        for (const SwitchId router : line.routers) on_line += faults[router];
        for (const SwitchId router : line.routers)
            weight[router] += on_line << 2 * (grid.extent.size() - line.dimension);
    }
    return *std::min_element(grid.routers.begin(), grid.routers.end(), [&](SwitchId a, SwitchId b) {
        return std::pair(faults[a], weight[a]) < std::pair(faults[b], weight[b]);
    });
}

}  // namespace ibweave
