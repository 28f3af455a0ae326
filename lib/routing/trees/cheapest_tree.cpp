#include "routing/trees/cheapest_tree.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>

namespace ibweave {
namespace {

constexpr float kEndless = std::numeric_limits<float>::infinity();

// Non-negative floats sort as their bits do, so one integer comparison orders the heap.
std::uint64_t heap_key(float total, std::uint32_t index) {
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
            std::uint64_t least = heap_key(kEndless, 0);
            for (std::uint32_t i = 0; i < choices.size(); ++i)
                least = std::min(least, heap_key(total_by(choices[i]), i));
            best += static_cast<std::uint32_t>(least);
        }
        tree[at] = best->port;
        total_[at] = total_by(*best);
    }
}

DetourTreeBuilder::DetourTreeBuilder(Routes& routes)
    : routes_(routes), visits_(routes.graph().size()), ceiling_(routes.graph().size()) {}

void DetourTreeBuilder::build(const Destination& to, std::span<const float> cost) {
    pinned_.assign(visits_.size(), false);
    for (unsigned pass = 0; pass < routes_.problem->budget.tries_to_build; ++pass) {
        spread(to, cost);
        if (!pin_for_stranded(to)) return;
    }
    routes_.use_shortest_tree(to);
}

void DetourTreeBuilder::spread(const Destination& to, std::span<const float> cost) {
    const SwitchGraph& graph = routes_.graph();
    const TurnRule& rule = routes_.rule;
    const ConstTree shortest = routes_.shortest.toward(to.at);
    const Tree tree = routes_.tree(to);
    work_ += graph.link_count() + Budget::kEffortPerSwitch * graph.size();
    std::copy(shortest.begin(), shortest.end(), tree.begin());
    tree[to.at] = to.exit;
    std::fill(visits_.begin(), visits_.end(), Visit{kEndless, 0, false, kNone});
    visits_[to.at].total = 0;
    for (heap_.assign(1, heap_key(0, to.at)); !heap_.empty();) {
        std::pop_heap(heap_.begin(), heap_.end(), std::greater());
        const auto at = static_cast<SwitchId>(heap_.back());
        heap_.pop_back();
        Visit& visit = visits_[at];
        if (visit.settled) continue;
        visit.settled = true;
        const Ceiling beyond = ceiling_[at] =
            at == to.at ? kAtDestination : rule.through(visit.channel, ceiling_[graph.target(visit.channel)]);
        if (visit.hops == kMaxSwitchHops) continue;
        for (const Link& link : graph.links(at)) {
            Visit& behind = visits_[link.to];
            float total = visit.total + cost[link.reverse];
            if (total >= behind.total || !rule.admits(link.reverse, beyond)) continue;
            if (pinned_[link.to] && link.peer_port != shortest[link.to]) continue;
            if (to.lid_count > 1) {
                total += routes_.problem->tuning.overlap_surcharge * cost[link.reverse] *
                         routes_.overlap(to, link.to, link.reverse) / to.lid_count;
                if (total >= behind.total) continue;
            }
            behind = {total, static_cast<std::uint8_t>(visit.hops + 1), false, link.reverse};
            tree[link.to] = link.peer_port;
            heap_.push_back(heap_key(total, link.to));
            std::push_heap(heap_.begin(), heap_.end(), std::greater());
        }
    }
}

// A switch that was not settled keeps its shortest route, which is fine unless the rule binds it.
bool DetourTreeBuilder::pin_for_stranded(const Destination& to) {
    const SwitchGraph& graph = routes_.graph();
    const ConstTree tree = routes_.tree(to);
    bool stranded = false;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (visits_[at].settled || tree[at] == kNoPort || !routes_.rule.binds(graph, at, to.at)) continue;
        stranded = true;
        routes_.shortest.pin_ahead_of(
            graph, at, to.at, [&](SwitchId ahead) { return tree[ahead]; }, pinned_);
    }
    return stranded;
}

}  // namespace ibweave
