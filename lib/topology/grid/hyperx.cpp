// Recognises a HyperX: a grid whose lines are cliques. Hypercubes and flattened butterflies are such grids.
#include <map>

#include "fabric/names.h"
#include "graph/disjoint_sets.h"
#include "topology/grid/grid.h"
#include "topology/miscabling.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// The cables of a triangle lie on one line, and so do parallel cables.
DisjointSets<ChannelId> join_cables_into_lines(const SwitchGraph& graph) {
    DisjointSets<ChannelId> lines(graph.channel_count());
    std::vector<ChannelId> channel_to(graph.size(), kNone);
    for (SwitchId at{0}; at < graph.size(); ++at) {
        for (const Link& link : graph.links(at)) {
            lines.join(link.channel, link.reverse);
            if (channel_to[link.to] != kNone) lines.join(link.channel, channel_to[link.to]);
            channel_to[link.to] = link.channel;
        }
        for (const SwitchId near : graph.neighbours(at)) {
            for (const SwitchId third : graph.neighbours(near)) {
                if (channel_to[third] != kNone) lines.join(channel_to[near], channel_to[third]);
            }
        }
        for (const SwitchId near : graph.neighbours(at)) channel_to[near] = kNone;
    }
    return lines;
}

void collect_cliques(const SwitchGraph& graph, Grid& grid) {
    DisjointSets<ChannelId> lines = join_cables_into_lines(graph);
    grid.line_of.assign(graph.channel_count(), kNone);
    std::vector<std::size_t> degrees;
    for (const Link& link : graph.all_links()) {
        unsigned& line = grid.line_of[lines.find(link.channel)];
        if (line == kNone) {
            line = grid.lines.size();
            grid.lines.emplace_back();
            degrees.push_back(0);
        }
        grid.line_of[link.channel] = line;
        ++degrees[line];
        std::vector<SwitchId>& routers = grid.lines[line].routers;
        if (routers.empty() || routers.back() != graph.origin(link)) routers.push_back(graph.origin(link));
    }
    for (std::size_t line = 0; line < grid.lines.size(); ++line) {
        const std::vector<SwitchId>& routers = grid.lines[line].routers;
        if (3 * degrees[line] >= 2 * routers.size() * (routers.size() - 1)) continue;
        throw Mismatch("the {} switches in line with {} are not cabled each to each", routers.size(),
                       switch_name(graph.fabric(), routers.front()));
    }
}

}  // namespace

std::string hypercube_name(std::size_t dimensions) {
    return fmt::format("{}-dimensional hypercube", dimensions);
}

Grid recognise_hyperx(const SwitchGraph& graph) {
    require_connected(graph);
    Grid grid;
    grid.routers.resize(graph.size());
    std::iota(grid.routers.begin(), grid.routers.end(), SwitchId{0});
    collect_cliques(graph, grid);
    assign_coordinates(graph, grid);

    const std::vector<std::vector<int>>& place = grid.shape.coordinates;
    for (std::size_t dimension = 0; dimension < grid.extent.size(); ++dimension) {
        std::map<std::vector<int>, std::vector<SwitchId>> lines;
        SwitchPairs in_line;
        for (const SwitchId router : grid.routers) {
            std::vector<int> along = place[router];
            along[dimension] = -1;
            std::vector<SwitchId>& line = lines[along];
            for (const SwitchId other : line) in_line.emplace_back(other, router);
            line.push_back(router);
        }
        note_miscabling(graph, in_line, grid.shape.miscabling);
    }
    grid.shape.kind = ShapeKind::HyperX;
    grid.shape.level.assign(graph.size(), 0);
    grid.shape.summary =
        grid.extent.back() == 2 ? hypercube_name(grid.extent.size()) : grid.extent_text() + " HyperX";
    return grid;
}

}  // namespace ibweave
