#include "routing/rules/turn_rule.h"

#include <algorithm>

namespace ibweave {

std::vector<Rank> ranks_by(const std::vector<std::int64_t>& places) {
    std::vector<std::int64_t> sorted = places;
    sorted.push_back(kClosed);
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    std::vector<Rank> ranks;
    ranks.reserve(places.size());
    for (const std::int64_t place : places)
        ranks.push_back(std::ranges::lower_bound(sorted, place) - sorted.begin());
    return ranks;
}

TurnRule up_down_rule(const SwitchGraph& graph, std::vector<SwitchId> order) {
    std::vector<unsigned> position(graph.size());
    for (unsigned i = 0; i < order.size(); ++i) position[order[i]] = i;
    TurnRule rule(graph, 1);
    for (const Link& link : graph.all_links()) {
        rule.set(link.channel, 0, 0, up_down_rank(position[graph.origin(link)], position[link.to]));
    }
    rule.growth_order = std::move(order);
    return rule;
}

TurnRule with_free_first_hop(const SwitchGraph& graph, const TurnRule& rule) {
    constexpr unsigned kInTransit = 1;
    TurnRule freed(graph, 2);
    for (const Link& link : graph.all_links()) {
        const Rank rank = rule.rank(link.channel, 0);
        freed.set_arrival(link.channel, kInTransit);
        freed.set(link.channel, 0, 0, 1);
        freed.set(link.channel, kInTransit, 1, rank == kClosed ? kClosed : rank + 1);
    }
    freed.binds_management = rule.binds_management;
    freed.growth_order = rule.growth_order;
    return freed;
}

}  // namespace ibweave
