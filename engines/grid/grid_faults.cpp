#include "engines/grid/grid_faults.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace ibweave {
namespace {

// By dimension.
std::vector<std::size_t> cables_lost(const SwitchGraph& graph, const Grid& grid, SwitchId router) {
    std::vector<std::size_t> lost;
    lost.reserve(grid.extent.size());
    for (const unsigned extent : grid.extent)
        lost.push_back(grid.shape.kind == ShapeKind::Kns ? 1 : extent - 1);
    SwitchId last = kNone;
    for (const Link& link : graph.links(router)) {
        const unsigned line = grid.line_of[link.channel];
        if (line != kNone && link.to != last && lost[grid.lines[line].dimension] > 0)
            --lost[grid.lines[line].dimension];
        last = link.to;
    }
    return lost;
}

std::size_t routers_in_slab(const Grid& grid, std::size_t d) {
    return std::accumulate(grid.extent.begin(), grid.extent.begin() + d, std::size_t{1}, std::multiplies());
}

std::size_t sum_of(const std::vector<std::size_t>& counts) {
    return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

}  // namespace

std::vector<unsigned> faults_at_switches(const SwitchGraph& graph, const Grid& grid) {
    std::vector<unsigned> faults(graph.size());
    for (const SwitchId router : grid.routers) faults[router] = sum_of(cables_lost(graph, grid, router));
    for (unsigned line = 0; line < grid.lines.size(); ++line) {
        const GridLine& of = grid.lines[line];
        if (of.subnet.empty()) continue;
        const auto is_cabled = [&](SwitchId router) {
            return std::ranges::any_of(graph.links(router),
                                       [&](const Link& link) { return grid.line_of[link.channel] == line; });
        };
        faults[of.subnet.front()] = grid.extent[of.dimension] - std::ranges::count_if(of.routers, is_cabled);
    }
    return faults;
}

bool is_intact(const SwitchGraph& graph, const Grid& grid) {
    return grid.routers.size() == routers_in_slab(grid, grid.extent.size()) &&
           grid.shape.miscabling.missing.empty() && std::ranges::max(faults_at_switches(graph, grid)) == 0;
}

Slabs::Slabs(const SwitchGraph& graph, const Grid& grid, SwitchId preferred)
    : slabs_(grid.extent.size() + 1),
      slab_of_(slabs_.size(), std::vector<unsigned>(graph.size(), kNone)),
      hosts_on_subnet_(graph.size()) {
    for (const GridLine& line : grid.lines) {
        unsigned hosts = 0;
        for (const SwitchId at : line.subnet) hosts += line.dimension == 0 ? graph.hosts(at) : 0;
        for (const SwitchId router : line.routers) hosts_on_subnet_[router] += hosts;
    }
    for (const SwitchId router : grid.routers) {
        slab_of_[0][router] = slabs_[0].size();
        slabs_[0].push_back({router, cables_lost(graph, grid, router)});
    }
    for (unsigned d = 0; d < grid.extent.size(); ++d) {
        std::map<std::vector<int>, std::vector<unsigned>> parts;  // by the coordinates above d
        for (unsigned part = 0; part < slabs_[d].size(); ++part) {
            const std::vector<int>& place = grid.shape.coordinates[slabs_[d][part].member];
            parts[{place.begin() + d + 1, place.end()}].push_back(part);
        }
        std::vector<unsigned> joined_in(slabs_[d].size());
        for (const auto& [place, members] : parts) {
            for (const unsigned part : members) joined_in[part] = slabs_[d + 1].size();
            slabs_[d + 1].push_back(join(grid, d, members, preferred));
        }
        for (const SwitchId router : grid.routers) slab_of_[d + 1][router] = joined_in[slab_of_[d][router]];
    }
    hub_ = slabs_.back().front().member;
}

// Only the subnets of the root row reach every router and are reached by all, so hosts on a subnet draw the
// root to it.
Slabs::Slab Slabs::join(const Grid& grid, unsigned d, const std::vector<unsigned>& parts,
                        SwitchId preferred) {
    const std::size_t absent = (grid.extent[d] - parts.size()) * routers_in_slab(grid, d);
    Slab whole{.lost = std::vector(grid.extent.size(), absent)};
    for (const unsigned index : parts) {
        Slab& part = slabs_[d][index];
        part.is_sound = part.holds_together && part.lost[d] == 0;
        std::ranges::transform(whole.lost, part.lost, whole.lost.begin(), std::plus());
    }
    const auto unfitness = [&](unsigned index) {
        const Slab& part = slabs_[d][index];
        const int coordinate = grid.shape.coordinates[part.member][d];
        const bool is_preferred = preferred != kNone && coordinate == grid.shape.coordinates[preferred][d];
        return std::tuple(part.lost[d], !part.holds_together, ~hosts_on_subnet_[part.member], !is_preferred,
                          sum_of(part.lost), coordinate);
    };
    Slab& root = slabs_[d][std::ranges::min(parts, {}, unfitness)];
    root.is_root = true;
    whole.member = root.member;
    whole.holds_together = d == 0 ? whole.lost[0] == 0 : root.is_sound;
    return whole;
}

}  // namespace ibweave
