#include "routing/repair/tree_repair.h"

#include <algorithm>
#include <tuple>

namespace ibweave {

TreeRepair::TreeRepair(Routes& routes, Loads& loads, bool detours)
    : routes_(routes), graph_(routes.graph()), loads_(loads), detours_(detours), audit_(graph_) {}

void TreeRepair::repair(const Destination& to, ConstTree old) {
    const Tree tree = routes_.tree(to);
    if (std::find(tree.begin(), tree.end(), kNoPort) == tree.end()) return;
    const ConstTree shortest = routes_.shortest.toward(to.at);
    for (unsigned attempt = 0; attempt < routes_.problem->budget.tries_to_repair; ++attempt) {
        audit_.inspect(tree, to.at, &routes_.rule);
        audit_.clear_unsound(tree);
        if (fill_gaps(to, old)) return;
        // The entries kept leave some switch no legal way in, so those ahead of it must give way.
        for (SwitchId at = gaps_.front(); at != to.at; at = next_switch(graph_, at, tree[at]))
            tree[at] = shortest[at];
    }
    routes_.use_shortest_tree(to);
}

void TreeRepair::repair_round(const Destination& to, ConstTree old, std::span<const SwitchId> fixed) {
    audit_.inspect(routes_.tree(to), to.at, &routes_.rule);
    audit_.clear_unsound(routes_.tree(to));
    fill_gaps(to, old, fixed);
}

bool TreeRepair::fill_gaps(const Destination& to, ConstTree old, std::span<const SwitchId> fixed) {
    const std::span<const std::uint8_t> hops = routes_.shortest.hops(to.at);
    gaps_.clear();
    for (SwitchId at{0}; at < graph_.size(); ++at) {
        if (!audit_.is_sound(at) && hops[at] != ShortestTrees::kUnreached &&
            !std::ranges::binary_search(fixed, at))
            gaps_.push_back(at);
    }
    std::stable_sort(gaps_.begin(), gaps_.end(), [&](SwitchId a, SwitchId b) { return hops[a] < hops[b]; });
    for (bool may_wait = detours_; !gaps_.empty();) {
        std::size_t left = 0;
        for (const SwitchId at : gaps_) {
            if (!fill(to, at, old[at], may_wait)) gaps_[left++] = at;
        }
        const bool progressed = left < gaps_.size();
        gaps_.resize(left);
        if (!progressed && !may_wait) return false;
        may_wait = progressed && detours_;
    }
    return true;
}

// With `may_wait`, a switch whose old next hop is still to be repaired waits for that.
bool TreeRepair::fill(const Destination& to, SwitchId at, Port old, bool may_wait) {
    const SwitchId old_next = next_switch(graph_, at, old);
    if (may_wait && old_next != kNone && !audit_.is_sound(old_next)) return false;
    const TurnRule& rule = routes_.rule;
    using Key = std::tuple<bool, unsigned, bool, unsigned, double>;  // illegal, hops, changed, overlap, load
    const Link* best = nullptr;
    Key least;
    for (const Link& link : graph_.links(at)) {
        if (!audit_.is_sound(link.to)) continue;
        const bool illegal = !rule.admits(link.channel, audit_.ceiling(link.to));
        if (illegal && rule.binds(graph_, at, to.at)) continue;
        const auto [hops, load] = cost_by(to, link.channel);
        if (hops > kMaxSwitchHops) continue;
        const Key key{illegal, detours_ ? 0 : hops, link.port != old, routes_.overlap(to, at, link.channel),
                      load};
        if (best == nullptr || key < least) std::tie(best, least) = std::pair(&link, key);
    }
    if (best == nullptr) return false;
    const Tree tree = routes_.tree(to);
    tree[at] = best->port;
    audit_.note_sound(at, rule.through(best->channel, audit_.ceiling(best->to)));
    if (graph_.fabric().endpoints()[to.endpoint].is_host()) {
        for (SwitchId on = at; on != to.at; on = next_switch(graph_, on, tree[on])) {
            loads_[graph_.channel(on, tree[on])] +=
                to.share() * routes_.problem->demand.toward(to).weight[at];
        }
    }
    return true;
}

// The hops to the destination, and the sum of squared scaled loads on the way.
std::pair<unsigned, double> TreeRepair::cost_by(const Destination& to, ChannelId first) const {
    const ConstTree tree = routes_.tree(to);
    std::pair<unsigned, double> cost{0, 0};
    for (ChannelId channel = first;;) {
        ++cost.first;
        cost.second += routes_.problem->model.excess_cost(channel, loads_[channel] + 1, 0);
        const SwitchId next = graph_.target(channel);
        if (next == to.at) return cost;
        channel = graph_.channel(next, tree[next]);
    }
}

}  // namespace ibweave
