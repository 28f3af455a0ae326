#include "engines/grid/dimension_order.h"

#include <algorithm>
#include <utility>

#include "engines/general_strategies.h"
#include "engines/grid/grid_rule.h"
#include "routing/balance/rounds.h"
#include "routing/trees/next_hops.h"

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

// Of the shortest legal routes, the one in dimension order begins with the lowest rank. Ties are between
// detours, which take turns.
void take_the_lowest_ranks(Routes& routes, const HostClass& hosts) {
    const Problem& problem = *routes.problem;
    std::vector<HostClass> on_switch(problem.graph.size());
    for (const Destination& to : hosts) on_switch[to.at].push_back(to);
    std::vector<NextHops> next(problem.workers.count(), NextHops(routes));
    const auto rank = [&](const Link& link) { return routes.rule.rank(link.channel, 0); };
    problem.workers.for_each(on_switch.size(), [&](std::size_t index, unsigned worker) {
        if (on_switch[index].empty()) return;
        const SwitchId destination(index);
        next[worker].aim_at(destination);
        std::vector<Port> tree(problem.graph.size(), kNoPort), ties;
        for (const SwitchId at : next[worker].switches()) {
            const std::span<const Link> choices = next[worker].of(at);
            tree[at] = choices.front().port;
            if (choices.size() == 1) continue;
            const Rank lowest = rank(std::ranges::min(choices, {}, rank));
            ties.clear();
            for (const Link& link : choices) {
                if (rank(link) == lowest) ties.push_back(link.port);
            }
            tree[at] = ties[(index + at) % ties.size()];
        }
        for (const Destination& to : on_switch[index]) {
            tree[destination] = to.exit;
            std::ranges::copy(tree, routes.tree(to).begin());
        }
    });
}

Grid with_dimension_moved(Grid grid, unsigned from, unsigned to) {
    while (from != to) {
        const unsigned next = from < to ? from + 1 : from - 1;
        grid.swap_dimensions(std::exchange(from, next), next);
    }
    return grid;
}

}  // namespace

Strategy dimension_order(std::string name, const Problem& problem, const std::shared_ptr<const Grid>& grid,
                         GridRule rule, Paths paths) {
    const auto rooted_at = [&](SwitchId preferred) {
        return [&graph = problem.graph, grid, rule, preferred] {
            return rule(graph, *grid, Slabs(graph, *grid, preferred));
        };
    };
    Strategy strategy{std::move(name), rooted_at(kNone), paths};
    if (leaves_a_choice(problem, *grid)) {
        strategy.formula = paths == Paths::Minimal ? Formula() : [](Routes& routes, const HostClass& hosts) {
            balance_minimal(routes, hosts);
        };
    } else {
        strategy.formula = paths == Paths::Minimal ? take_the_only_route : take_the_lowest_ranks;
    }
    if (paths == Paths::Minimal) return strategy;
    // A fault may have changed which dimension is taken for the first.
    for (unsigned from = 0; from < grid->extent.size(); ++from) {
        for (unsigned to = 0; to < grid->extent.size(); ++to) {
            if (to == from || to + 1 == from) continue;
            strategy.rule_variants.emplace_back([&graph = problem.graph, grid, rule, from, to] {
                const Grid reordered = with_dimension_moved(*grid, from, to);
                return rule(graph, reordered, Slabs(graph, reordered, kNone));
            });
        }
    }
    for (const SwitchId other : grid->routers) strategy.rule_variants.emplace_back(rooted_at(other));
    return strategy;
}

void add_grid_detours(std::vector<Strategy>& to, const Problem& problem,
                      const std::shared_ptr<const Grid>& grid, unsigned layers) {
    const Tuning& tuning = problem.tuning;
    const bool is_first = to.empty();
    to.push_back(dimension_order("dimension order with detours", problem, grid, grid_rule, Paths::Detours));
    to.back().tried_above = is_first ? 0 : tuning.second_choice_above;
    const bool is_kns = grid->shape.kind == ShapeKind::Kns;
    to.push_back({.name = "free routes under the rule of dimension order",
                  .rule = to.back().rule,
                  .paths = Paths::Detours,
                  .tried_above = is_kns ? tuning.free_routes_on_kns_above : tuning.second_choice_above});
    add_up_down(to, problem, layers, is_kns ? tuning.up_down_on_kns_above : tuning.second_choice_above);
}

}  // namespace ibweave
