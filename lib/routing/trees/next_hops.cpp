#include "routing/trees/next_hops.h"

#include <algorithm>
#include <numeric>

namespace ibweave {

NextHops::NextHops(const Routes& routes)
    : routes_(routes),
      links_(routes.graph().link_count() + 1),
      range_(routes.graph().size()),
      ceiling_(routes.graph().size()),
      branches_(routes.graph().size()) {}

void NextHops::aim_at(SwitchId destination) {
    if (destination == destination_) return;
    destination_ = destination;
    sort_by_hops();
    pinned_.assign(routes_.graph().size(), false);
    while (!collect()) {
    }
}

void NextHops::sort_by_hops() {
    const std::span<const std::uint8_t> hops = routes_.shortest.hops(destination_);
    const auto is_on_the_way = [&](SwitchId at) {
        return hops[at] != 0 && hops[at] != ShortestTrees::kUnreached;
    };
    std::array<std::uint32_t, kMaxSwitchHops + 2> start{};
    for (SwitchId at{0}; at < hops.size(); ++at) {
        if (is_on_the_way(at)) ++start[hops[at] + 1];
    }
    std::partial_sum(start.begin(), start.end(), start.begin());
    order_.resize(start.back());
    for (SwitchId at{0}; at < hops.size(); ++at) {
        if (is_on_the_way(at)) order_[start[hops[at]]++] = at;
    }
}

// False if a switch was stranded, and more switches are pinned now.
bool NextHops::collect() {
    const SwitchGraph& graph = routes_.graph();
    const ConstTree shortest = routes_.shortest.toward(destination_);
    const auto only_choice = [&](SwitchId at) { return of(at).size() == 1 ? of(at)[0].port : kNoPort; };
    ceiling_[destination_] = kAtDestination;
    branches_[destination_] = false;
    link_count_ = 0;
    offers_choice_ = false;
    bool complete = true;
    for (const SwitchId at : order_) {
        collect_for(at);
        if (of(at).empty()) {
            const std::span<const Link> links = graph.links(at);
            const Link& fallback = links_[link_count_++] = *std::find_if(
                links.begin(), links.end(), [&](const Link& link) { return link.port == shortest[at]; });
            range_[at].second = 1;
            ceiling_[at] = kNoLegalRoute;
            branches_[at] = branches_[fallback.to];
            if (routes_.rule.binds(graph, at, destination_)) {
                routes_.shortest.pin_ahead_of(graph, at, destination_, only_choice, pinned_);
                complete = false;
            }
        }
        offers_choice_ |= branches_[at] && graph.hosts(at) > 0;
    }
    return complete;
}

void NextHops::collect_for(SwitchId at) {
    const TurnRule& rule = routes_.rule;
    const std::span<const std::uint8_t> hops = routes_.shortest.hops(destination_);
    const Port pin = pinned_[at] ? routes_.shortest.toward(destination_)[at] : kNoPort;
    const unsigned nearer = hops[at] - 1;
    const std::size_t first = link_count_;
    Ceiling lowest = kAtDestination;
    Rank lowest_own = kTopRank;
    std::uint8_t branches = 0;
    std::size_t end = first;
    const unsigned classes = rule.class_count();
    for (const Link& link : routes_.graph().links(at)) {
        if (hops[link.to] != nearer || (pin != kNoPort && link.port != pin)) continue;
        const Rank beyond = ceiling_[link.to][classes == 1 ? 0 : rule.arrival(link.channel)];
        const Rank own = rule.rank(link.channel, 0);
        if (own == kClosed || own >= beyond) continue;
        lowest_own = std::min(lowest_own, own);
        for (unsigned k = 1; k < classes; ++k) {
            const Rank rank = rule.rank(link.channel, k);
            lowest[k] = std::min(lowest[k], rank < beyond ? rank : kClosed);
        }
        branches |= branches_[link.to];
        links_[end++] = link;
    }
    lowest[0] = lowest_own;
    link_count_ = end;
    range_[at] = {first, end - first};
    ceiling_[at] = lowest;
    branches_[at] = branches | (end - first > 1);
}

}  // namespace ibweave
