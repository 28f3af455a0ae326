#include "engines/grid/grid_rule.h"

#include <algorithm>
#include <numeric>

#include "routing/rules/completed_rule.h"

namespace ibweave {
namespace {

// By link: its rank within its line, which is routed up/down from its router in the root slab. That lets a
// subnet be a tree, and a clique lose cables.
std::vector<Rank> ranks_within_lines(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs) {
    const std::vector<unsigned> faults = faults_at_switches(graph, grid);
    std::vector<Rank> ranks(graph.channel_count(), kClosed);
    std::vector<unsigned> position(graph.size(), kNone);
    for (unsigned line = 0; line < grid.lines.size(); ++line) {
        // The faulty come last, since two early switches are the hardest to join by a detour.
        const auto is_earlier = [&](SwitchId a, SwitchId b) {
            const auto is_root = [&](SwitchId at) {
                return grid.is_router(at) && slabs.is_root(at, grid.lines[line].dimension);
            };
            return std::pair(!is_root(a), faults[a]) < std::pair(!is_root(b), faults[b]);
        };
        std::vector<SwitchId> routers = grid.lines[line].routers, order;
        std::ranges::stable_sort(routers, is_earlier);
        for (const SwitchId start : routers) {
            if (position[start] != kNone) continue;
            std::size_t next = position[start] = order.size();
            for (order.push_back(start); next < order.size(); ++next) {
                const std::size_t first = order.size();
                for (const Link& link : graph.links(order[next])) {
                    if (grid.line_of[link.channel] != line || position[link.to] != kNone) continue;
                    position[link.to] = 0;
                    order.push_back(link.to);
                }
                std::stable_sort(order.begin() + first, order.end(), is_earlier);
                for (std::size_t i = first; i < order.size(); ++i) position[order[i]] = i;
            }
        }
        for (const SwitchId at : order) {
            for (const Link& link : graph.links(at)) {
                if (grid.line_of[link.channel] == line)
                    ranks[link.channel] = up_down_rank(position[at], position[link.to]);
            }
        }
        for (const SwitchId at : order) position[at] = kNone;
    }
    return ranks;
}

// Links that belong to no line stay closed.
template <class Phase>
TurnRule rule_by_phases(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs,
                        const Phase& phase_of) {
    const std::vector<Rank> within = ranks_within_lines(graph, grid, slabs);
    std::vector<std::int64_t> places(graph.channel_count());
    for (ChannelId id{0}; id < places.size(); ++id) {
        if (within[id] == kClosed) continue;
        places[id] = phase_of(grid.lines[grid.line_of[id]], is_up(within[id])) * kPhaseSpan + within[id];
    }
    const std::vector<Rank> ranks = ranks_by(places);
    TurnRule rule(graph, 1);
    for (const Link& link : graph.all_links()) rule.set(link.channel, 0, 0, ranks[link.channel]);
    rule.binds_management = false;
    rule.growth_order.resize(graph.size());
    std::iota(rule.growth_order.begin(), rule.growth_order.end(), SwitchId{0});
    std::swap(rule.growth_order.front(), rule.growth_order[slabs.hub()]);
    return rule;
}

}  // namespace

TurnRule grid_rule(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs) {
    enum Step : std::int64_t { WithinOtherSlab, UpToRoot, WithinRoot, DownFromRoot, StepCount };
    const auto phase_of = [&](const GridLine& line, bool goes_up) {
        std::int64_t digits = 0;
        for (unsigned d = grid.extent.size(); d-- > 0;) {
            digits *= StepCount;
            if (d == line.dimension) digits += goes_up ? UpToRoot : DownFromRoot;
            if (d > line.dimension && slabs.is_root(line.routers.front(), d)) digits += WithinRoot;
        }
        return digits;
    };
    return completed(graph, rule_by_phases(graph, grid, slabs, phase_of), faults_at_switches(graph, grid));
}

TurnRule strict_grid_rule(const SwitchGraph& graph, const Grid& grid, const Slabs& slabs) {
    TurnRule rule = rule_by_phases(graph, grid, slabs,
                                   [](const GridLine& line, bool) { return std::int64_t{line.dimension}; });
    rule.wider_for_multicast = std::make_shared<const TurnRule>(grid_rule(graph, grid, slabs));
    rule.growth_order = rule.wider_for_multicast->growth_order;
    return rule;
}

}  // namespace ibweave
