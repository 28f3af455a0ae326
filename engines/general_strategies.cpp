#include "engines/general_strategies.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "fabric/names.h"
#include "graph/distances.h"
#include "routing/rules/fitted_order.h"
#include "routing/rules/switch_orders.h"

namespace ibweave {
namespace {

// The most central switch, and others spread over the better half.
std::vector<SwitchId> candidate_roots(const Problem& problem) {
    const SwitchGraph& graph = problem.graph;
    const Distances hops = Distances::hops(graph, problem.workers);
    std::vector<std::tuple<std::size_t, std::size_t, SwitchId>> ranked;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        const std::size_t total = std::accumulate(hops.from(at).begin(), hops.from(at).end(), std::size_t{0});
        ranked.emplace_back(total, ~graph.links(at).size(), at);
    }
    std::sort(ranked.begin(), ranked.end());
    const std::size_t half = (graph.size() + 1) / 2;
    std::vector<SwitchId> roots(std::min(problem.budget.up_down_roots, half));
    for (std::size_t i = 0; i < roots.size(); ++i) roots[i] = std::get<2>(ranked[i * half / roots.size()]);
    return roots;
}

// All cables of a corner then lead up, so each of them reaches every switch.
TurnRule up_down_with_corners_last(const Problem& problem, std::vector<SwitchId> order) {
    const SwitchGraph& graph = problem.graph;
    const std::vector<SwitchId> aside = switches_behind(problem.demand.possible().bottlenecks);
    std::vector<SwitchId> moved = order;
    std::stable_partition(moved.begin(), moved.end(),
                          [&](SwitchId at) { return !std::ranges::binary_search(aside, at); });
    std::vector<bool> is_placed(graph.size());
    std::size_t roots = 0;
    for (const SwitchId at : moved) {
        roots += std::ranges::none_of(graph.neighbours(at), [&](SwitchId near) { return is_placed[near]; });
        is_placed[at] = true;
    }
    const bool joins_all = roots == graph.fabric().component_count() && moved.front() == order.front();
    return up_down_rule(graph, joins_all ? std::move(moved) : std::move(order));
}

}  // namespace

void add_strategies(std::vector<Strategy>& to, const Problem& problem, const std::string& name,
                    const std::function<TurnRule()>& rule, std::initializer_list<Paths> paths,
                    unsigned layers) {
    for (const Paths kind : paths) {
        if (layers == 1) {
            to.push_back({name, rule, kind});
        } else {
            to.push_back({name + ", first hop on its own VL",
                          [&problem, rule] { return with_free_first_hop(problem.graph, rule()); }, kind});
            to.back().frees_first_hop = true;
        }
    }
}

void add_up_down(std::vector<Strategy>& to, const Problem& problem, unsigned layers, double tried_above) {
    const SwitchGraph& graph = problem.graph;
    const std::vector<SwitchId> roots =
        problem.roles.roots.empty() ? candidate_roots(problem) : problem.roles.roots;
    std::vector<std::pair<std::string, std::function<TurnRule()>>> rules;
    rules.reserve(roots.size() + 1);
    for (const SwitchId root : roots) {
        rules.emplace_back("up/down from root " + switch_name(problem.fabric(), root), [&problem, root] {
            return up_down_with_corners_last(problem, adjacency_order(problem.graph, root));
        });
    }
    if (problem.roles.roots.empty()) {
        // It seldom wins where every switch has hosts, and a large fabric tries only the first few.
        const bool is_direct = problem.demand.possible().senders[kAllHosts].switches.size() == graph.size();
        rules.emplace(is_direct ? rules.end() : rules.begin() + 1, "up/down fitted to the shortest routes",
                      [&problem, root = roots.front()] {
                          return up_down_with_corners_last(
                              problem,
                              order_for_shortest_routes(problem, adjacency_order(problem.graph, root)));
                      });
    }
    std::vector<Strategy> general;
    // On one layer, minimal routes crowd round the root.
    if (layers > 1)
        add_strategies(general, problem, rules[0].first, rules[0].second, {Paths::Minimal}, layers);
    for (const auto& [name, rule] : rules) {
        if (layers > 1) add_strategies(general, problem, name, rule, {Paths::Detours}, layers);
        add_strategies(general, problem, name, rule, {Paths::Detours});
        general.back().tried_above = layers > 1 ? problem.tuning.one_layer_above : 0;
    }
    for (Strategy& strategy : general) {
        strategy.tried_above = std::max(strategy.tried_above, tried_above);
        strategy.serves_any_graph = true;
        to.push_back(std::move(strategy));
    }
}

void add_hosts_last(std::vector<Strategy>& to, const Problem& problem) {
    if (!problem.roles.roots.empty() || !problem.has_upper_hosts()) return;
    for (unsigned draw = 1; draw <= problem.budget.drawn_orders; ++draw) {
        add_strategies(
            to, problem, fmt::format("up/down with hosts last, draw {}", draw),
            [&problem, draw] { return up_down_rule(problem.graph, hosts_last_order(problem.graph, draw)); },
            {Paths::Detours});
        to.back().serves_any_graph = to.back().is_last_resort = true;
    }
}

void add_level_routing(std::vector<Strategy>& to, const Problem& problem,
                       const std::vector<unsigned>& level) {
    const std::vector<SwitchId> order =
        level_order(problem.graph, level, problem.budget.up_down_roots, problem.workers);
    add_strategies(to, problem, "up/down by levels from root " + switch_name(problem.fabric(), order.front()),
                   [&problem, order] { return up_down_rule(problem.graph, order); },
                   {Paths::Minimal, Paths::Detours});
}

}  // namespace ibweave
