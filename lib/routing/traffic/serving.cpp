#include "routing/traffic/serving.h"

#include <algorithm>

#include "graph/search.h"
#include "routing/traffic/bottlenecks.h"
#include "routing/traffic/chains.h"
#include "routing/traffic/levelling.h"

namespace ibweave {
namespace {

// By channel: how far it is from the nearest switch with hosts. In a tree, that is its level.
std::vector<unsigned> tiers_of_links(const Problem& problem) {
    const std::vector<unsigned> hops =
        hops_from(problem.graph, problem.demand.possible().senders[kAllHosts].switches);
    std::vector<unsigned> tiers(problem.graph.channel_count());
    for (const Link& link : problem.graph.all_links()) {
        if (hops[link.to] != kNone)
            tiers[link.channel] = std::min(hops[link.to], hops[problem.graph.origin(link)]);
    }
    return tiers;
}

// Tier by tier, as a deep tree is coloured: those above do not count yet, and those below must not suffer.
void relieve_by_tiers(const Problem& problem, Placement& placement, Chains& chains, std::size_t longest) {
    constexpr float kBelow = 8;
    const std::vector<unsigned> tiers = tiers_of_links(problem);
    const unsigned top = std::min(std::ranges::max(tiers), problem.budget.most_tiers - 1);
    for (unsigned tier = 0; top > 0 && tier <= top; ++tier) {
        std::vector<float> tolls;
        tolls.reserve(tiers.size());
        for (const unsigned own : tiers) tolls.push_back(own < tier ? kBelow : own == tier ? 1 : 0);
        placement.set_costs(std::move(tolls), 1);
        chains.relieve(longest);
    }
}

void part_heavy_flows(Routes& routes, const Serving& serving, double least_weight) {
    const Problem& problem = *routes.problem;
    Placement placement(routes, serving.traffic, serving.pinned, least_weight);
    Chains chains(placement, serving.detours);
    const std::vector<float> even(problem.graph.channel_count(), 1);
    placement.set_costs(even, 1);
    if (!chains.relieve(problem.budget.short_chain)) return;
    // An alternating path meets no switch twice on the same side.
    const std::size_t longest = 2 * problem.demand.possible().senders[kAllHosts].switches.size();
    relieve_by_tiers(problem, placement, chains, longest);
    placement.set_costs(even, 1);
    chains.relieve(longest);
}

// Heavy flows first, as if they were alone: light ones can make way for them, but not they for light ones.
void search(Routes& routes, const Serving& serving) {
    const Tuning& tuning = routes.problem->tuning;
    double placed = std::numeric_limits<double>::infinity();
    for (const double share : tuning.heavy_shares) {
        const double least_weight = share * kFullLink;
        if (serving.traffic.has_senders_between(least_weight, placed))
            part_heavy_flows(routes, serving, least_weight);
        placed = least_weight;
    }
    Placement placement(routes, serving.traffic, serving.pinned, 0);
    if (serving.least_gain > 0) return level_for_own_gain(placement, serving.detours, serving.least_gain);
    level_fully(std::move(placement), serving.detours);
}

}  // namespace

void serve(Routes& routes, const Serving& serving) {
    if (serving.least_gain == 0) return search(routes, serving);
    const auto measure = [&] {
        Placement placement(routes, serving.traffic, serving.pinned, 0);
        return busiest_by_owner(placement);
    };
    const std::vector<double> before = measure();
    const auto gains = [&](double was, double is) { return is <= (1 - serving.least_gain) * was; };
    if (std::ranges::none_of(before, [&](double load) { return gains(load, 1); })) return;
    ForwardingTables unmoved = routes.tables;
    search(routes, serving);
    const std::vector<double> after = measure();
    const bool has_a_winner = !std::ranges::equal(before, after, std::not_fn(gains));
    if (!has_a_winner || mean_slowdown(serving.traffic, after) >= mean_slowdown(serving.traffic, before))
        routes.tables = std::move(unmoved);
}

}  // namespace ibweave
