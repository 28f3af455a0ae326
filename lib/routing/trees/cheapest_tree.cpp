#include "routing/trees/cheapest_tree.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>
#include <utility>

namespace ibweave {
namespace {

constexpr float kEndless = std::numeric_limits<float>::infinity();

// Non-negative floats sort as their bits do, so the least key is found without a branch.
std::uint64_t cost_key(float total, std::uint32_t index) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(total)} << 32 | index;
}

}  // namespace

void MinimalTreeBuilder::build(const Destination& to, std::span<const float> cost) {
    next_.aim_at(to.at);
    work_ += next_.link_count();
    had_choice_ |= next_.offers_choice();
    const Tree tree = routes_.tree(to);
    tree[to.at] = to.exit;
    total_[to.at] = 0;
    for (const SwitchId at : next_.switches()) {
        const std::span<const Link> choices = next_.of(at);
        const auto total_by = [&](const Link& link) { return cost[link.channel] + total_[link.to]; };
        const Link* best = choices.data();
        if (to.lid_count > 1 && choices.size() > 1) {
            std::pair<unsigned, float> least{kNone, kEndless};
            for (const Link& link : choices) {
                const std::pair<unsigned, float> key{routes_.overlap(to, at, link.channel), total_by(link)};
                if (key < least) std::tie(least, best) = std::pair(key, &link);
            }
        } else {
            std::uint64_t least = cost_key(kEndless, 0);
            for (std::uint32_t i = 0; i < choices.size(); ++i)
                least = std::min(least, cost_key(total_by(choices[i]), i));
            best += static_cast<std::uint32_t>(least);
        }
        tree[at] = best->port;
        total_[at] = total_by(*best);
    }
}

DetourTreeBuilder::DetourTreeBuilder(Routes& routes)
    : routes_(routes),
      offers_(routes.graph().size() * routes.rule.class_count()),
      visits_(routes.graph().size() + 1) {
    const SwitchGraph& graph = routes.graph();
    const TurnRule& rule = routes.rule;
    std::vector<std::tuple<Rank, SwitchId, ChannelId>> ranked;
    for (const Link& link : graph.all_links()) {
        for (unsigned k = 0; k < rule.class_count() && rule.rank(link.channel, 0) != kClosed; ++k)
            ranked.emplace_back(~rule.rank(link.channel, k), graph.origin(link), link.channel);
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
    for (const auto& [complement, at, channel] : ranked) {
        if (forks_.empty() || forks_.back().at != at || forks_.back().rank != ~complement)
            forks_.push_back({at, ~complement, 0});
        steps_.push_back({channel, graph.target(channel) * rule.class_count() + rule.arrival(channel)});
        forks_.back().end = steps_.size();
    }
}

void DetourTreeBuilder::build(const Destination& to, std::span<const float> cost) {
    pinned_.assign(routes_.graph().size(), false);
    has_pins_ = false;
    for (unsigned pass = 0; pass < routes_.problem->budget.tries_to_build; ++pass) {
        sweep(to, cost);
        has_pins_ = pin_for_stranded(to);
        if (!has_pins_) return;
    }
    routes_.use_shortest_tree(to);
}

void DetourTreeBuilder::sweep(const Destination& to, std::span<const float> cost) {
    const SwitchGraph& graph = routes_.graph();
    const TurnRule& rule = routes_.rule;
    const unsigned classes = rule.class_count();
    const SwitchId nowhere(graph.size());
    const Tree tree = routes_.tree(to);
    routes_.use_shortest_tree(to);
    std::fill(offers_.begin(), offers_.end(), Offer{kEndless, kClosed});
    std::fill(visits_.begin(), visits_.end(), Visit{nowhere, 0, 0});
    std::fill_n(offers_.begin() + to.at * classes, classes, Offer{0, kTopRank});
    visits_[to.at] = {to.at, 1, 0};
    const bool is_plain = to.lid_count == 1 && !has_pins_;
    Offer* const offers = offers_.data();
    const Step* const steps = steps_.data();
    std::uint32_t end = 0;
    for (const Fork& fork : forks_) {
        const std::uint32_t first = std::exchange(end, fork.end);
        Visit& visit = visits_[fork.at];
        if (visit.users > 0) continue;
        std::uint64_t least = cost_key(kEndless, 0);
        for (std::uint32_t i = first; i < end && is_plain; ++i) {
            const Offer offer = offers[steps[i].offer];
            const std::uint64_t barred = -std::uint64_t{offer.ceiling <= fork.rank};
            least = std::min(least, cost_key(cost[steps[i].channel] + offer.total, i) | barred);
        }
        if (!is_plain) least = cheapest_allowed(to, fork, first, cost);
        const auto total = std::bit_cast<float>(static_cast<std::uint32_t>(least >> 32));
        if (total >= offers[fork.at * classes].total) continue;

        const Step step = steps[static_cast<std::uint32_t>(least)];
        const SwitchId next(step.offer / classes);  // cheaper than the cache miss of graph.target()
        --visits_[visit.next].users;
        ++visits_[next].users;
        visit.next = next;
        visit.hops = visits_[next].hops + 1;
        tree[fork.at] = static_cast<Port>(step.channel - graph.channel(fork.at, Port{0}));
        const Rank beyond = visit.hops < kMaxSwitchHops ? offers[step.offer].ceiling : kClosed;
        for (unsigned k = 0; k < classes; ++k) {
            const Rank rank = rule.rank(step.channel, k);
            offers[fork.at * classes + k] = {total, rank < beyond ? rank : kClosed};
        }
    }
}

// With heed to pins, and to the routes of the port's other LIDs.
std::uint64_t DetourTreeBuilder::cheapest_allowed(const Destination& to, const Fork& fork,
                                                  std::uint32_t first, std::span<const float> cost) const {
    const ChannelId pin =
        pinned_[fork.at] ? routes_.graph().channel(fork.at, routes_.shortest.toward(to.at)[fork.at]) : kNone;
    std::uint64_t least = cost_key(kEndless, 0);
    for (std::uint32_t i = first; i < fork.end; ++i) {
        const auto [channel, offer] = steps_[i];
        if (offers_[offer].ceiling <= fork.rank || (pin != kNone && channel != pin)) continue;
        const float surcharge =
            routes_.problem->tuning.overlap_surcharge * routes_.overlap(to, fork.at, channel) / to.lid_count;
        least = std::min(least, cost_key(cost[channel] * (1 + surcharge) + offers_[offer].total, i));
    }
    return least;
}

// A switch that was not reached keeps its shortest route, which is fine unless the rule binds it.
bool DetourTreeBuilder::pin_for_stranded(const Destination& to) {
    const SwitchGraph& graph = routes_.graph();
    const ConstTree tree = routes_.tree(to);
    bool stranded = false;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (visits_[at].next < graph.size() || tree[at] == kNoPort || !routes_.rule.binds(graph, at, to.at))
            continue;
        stranded = true;
        routes_.shortest.pin_ahead_of(
            graph, at, to.at, [&](SwitchId ahead) { return tree[ahead]; }, pinned_);
    }
    return stranded;
}

}  // namespace ibweave
