// Recognises a KNS: routers with hosts, joined only through one subnet for each line.
#include <algorithm>
#include <map>
#include <optional>

#include "fabric/names.h"
#include "graph/disjoint_sets.h"
#include "graph/search.h"
#include "topology/grid/grid.h"
#include "topology/host_side.h"
#include "topology/miscabling.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// A switch without hosts on the routers' side is a router or the spine of a subnet. These readings are
// tried in turn, until one gives a grid.
enum class EmptySwitches { AreRouters, AreRoutersUnlessTwinned, AreSpines };

// Two routers share at most one neighbour; the spines of a subnet share many.
bool shares_two_neighbours(const SwitchGraph& graph, SwitchId at) {
    std::vector<SwitchId> met;
    for (const SwitchId near : graph.neighbours(at)) {
        for (const SwitchId other : graph.neighbours(near)) {
            if (other != at) met.push_back(other);
        }
    }
    std::sort(met.begin(), met.end());
    return std::adjacent_find(met.begin(), met.end()) != met.end();
}

std::vector<bool> pick_routers(const SwitchGraph& graph, const std::vector<bool>& side,
                               EmptySwitches reading) {
    std::vector<bool> is_router(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) {
        is_router[at] =
            side[at] &&
            (graph.hosts(at) > 0 || reading == EmptySwitches::AreRouters ||
             (reading == EmptySwitches::AreRoutersUnlessTwinned && !shares_two_neighbours(graph, at)));
    }
    return is_router;
}

void collect_lines(const SwitchGraph& graph, const std::vector<bool>& side,
                   const std::vector<bool>& is_router, Grid& grid) {
    SwitchSets subnets(graph.size());
    for (const Link& link : graph.all_links()) {
        const SwitchId at = graph.origin(link);
        if (side[at] != side[link.to] && !is_router[at] && !is_router[link.to]) subnets.join(at, link.to);
    }
    std::vector<unsigned> line_at(graph.size(), kNone);
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (is_router[at]) {
            grid.routers.push_back(at);
            continue;
        }
        if (subnets.find(at) == at) {
            line_at[at] = grid.lines.size();
            grid.lines.emplace_back();
        }
        line_at[at] = line_at[subnets.find(at)];
        grid.lines[line_at[at]].subnet.push_back(at);
    }
    grid.line_of.assign(graph.channel_count(), kNone);
    for (const Link& link : graph.all_links()) {
        const SwitchId at = graph.origin(link);
        if (side[at] == side[link.to] || is_router[link.to]) continue;
        grid.line_of[link.channel] = grid.line_of[link.reverse] = line_at[link.to];
        std::vector<SwitchId>& routers = grid.lines[line_at[link.to]].routers;
        if (is_router[at] && (routers.empty() || routers.back() != at)) routers.push_back(at);
    }
    for (const GridLine& line : grid.lines) {
        if (!line.routers.empty()) continue;
        throw Mismatch("{} leads to no router", switch_name(graph.fabric(), line.subnet.front()));
    }
}

// The subnet switch that a router is cabled to or, failing that, the lowest one with the fewest cables.
SwitchId entry_switch(const SwitchGraph& graph, const Grid& grid, const GridLine& line, SwitchId router) {
    return *std::min_element(line.subnet.begin(), line.subnet.end(), [&](SwitchId a, SwitchId b) {
        const auto key = [&](SwitchId at) {
            return std::tuple(graph.cables_between(router, at) == 0, grid.shape.level[at],
                              graph.links(at).size());
        };
        return key(a) < key(b);
    });
}

void note_kns_faults(const SwitchGraph& graph, const std::vector<bool>& side, Grid& grid) {
    std::map<std::vector<int>, const GridLine*> line_along;
    for (const GridLine& line : grid.lines) {
        line_along.emplace(grid.shape.coordinates[line.subnet.front()], &line);
        CompleteBipartite tree;
        for (const SwitchId at : line.subnet)
            (grid.shape.level[at] == 1 ? tree.lower : tree.upper).push_back(at);
        note_miscabling(graph, tree, grid.shape.miscabling);
    }
    for (std::size_t dimension = 0; dimension < grid.extent.size(); ++dimension) {
        SwitchPairs pairs;
        for (const SwitchId router : grid.routers) {
            std::vector<int> along = grid.shape.coordinates[router];
            along[dimension] = -1;
            const auto line = line_along.find(along);
            if (line == line_along.end()) continue;
            pairs.emplace_back(router, entry_switch(graph, grid, *line->second, router));
        }
        note_miscabling(graph, pairs, grid.shape.miscabling);
    }
    note_strays(
        graph, [&](SwitchId a, SwitchId b) { return side[a] != side[b]; }, grid.shape.miscabling);
}

Grid read_as_kns(const SwitchGraph& graph, const std::vector<bool>& side, EmptySwitches reading) {
    Grid grid;
    collect_lines(graph, side, pick_routers(graph, side, reading), grid);
    assign_coordinates(graph, grid);
    grid.shape.level = hops_from(graph, grid.routers);
    note_kns_faults(graph, side, grid);
    const unsigned stages = *std::max_element(grid.shape.level.begin(), grid.shape.level.end());
    grid.shape.kind = ShapeKind::Kns;
    grid.shape.summary = fmt::format("{} KNS with {} subnets", grid.extent_text(),
                                     stages == 1 ? "crossbar" : fmt::format("{}-level fat-tree", stages));
    return grid;
}

}  // namespace

Grid recognise_kns(const SwitchGraph& graph) {
    require_connected(graph);
    const std::vector<bool> side = host_side(graph);
    std::size_t misplaced = 0;
    for (SwitchId at{0}; at < graph.size(); ++at) misplaced += side[at] ? 0 : graph.hosts(at);
    if (4 * misplaced > graph.fabric().hosts().size()) {
        throw Mismatch("switches with hosts are cabled to each other, with no crossbar between them");
    }
    std::optional<Mismatch> first_reason;
    for (const EmptySwitches reading :
         {EmptySwitches::AreRouters, EmptySwitches::AreRoutersUnlessTwinned, EmptySwitches::AreSpines}) {
        try {
            return read_as_kns(graph, side, reading);
        } catch (const Mismatch& reason) {
            if (!first_reason) first_reason = reason;
        }
    }
    throw Mismatch(*first_reason);
}

}  // namespace ibweave
