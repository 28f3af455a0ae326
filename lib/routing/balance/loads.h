// The load that trees put on the channels.
#pragma once

#include <algorithm>
#include <utility>

#include "routing/trees/routes.h"

namespace ibweave {

// The host traffic on one destination's tree.
class TreeFlow {
public:
    explicit TreeFlow(const Problem& problem)
        : problem_(&problem),
          weight_behind_(problem.graph.size() + 1),
          next_(weight_behind_.size()),
          children_(next_.size()),
          queue_(next_.size()),
          carriers_(next_.size()) {}

    // Sources without an entry are passed over.
    void trace(ConstTree tree, const Destination& to);

    // The switches that carry traffic, each after the one that it forwards to. The destination is left out.
    std::span<const SwitchId> carriers() const { return std::span(carriers_).subspan(first_carrier_); }
    // Those too that carry none, and each before the one that it forwards to.
    std::span<const SwitchId> inwards() const { return std::span(queue_).first(traced_); }
    // The weight that is sent through a switch, its own hosts' included.
    std::uint32_t& weight_behind(SwitchId at) { return weight_behind_[at]; }
    // Adds weight to a route of the tree, and its `share` to the loads.
    void shift(const SwitchPath& path, int weight, double share, Loads& loads) {
        for (const ChannelId channel : path) {
            loads[channel] += weight * share;
            weight_behind_[problem_->graph.target(channel)] += weight;
        }
    }
    SwitchId next_when_traced(SwitchId carrier) const { return next_[carrier]; }

private:
    const Problem* problem_;
    // Each has one more place than there are switches, for where the tree ends.
    std::vector<std::uint32_t> weight_behind_;
    std::vector<SwitchId> next_;
    std::vector<std::uint32_t> children_;
    std::vector<SwitchId> queue_;
    std::vector<SwitchId> carriers_;  // filled from the end
    std::size_t first_carrier_ = 0;
    std::size_t traced_ = 0;
};

// Only the weight on a tree's channels, faster than TreeFlow: it takes the switches in one order for all
// hosts of a switch, the farthest first.
class TreeWeigher {
public:
    explicit TreeWeigher(const Routes& routes)
        : routes_(routes), order_(routes.graph().size()), weight_(order_.size()) {}

    // Calls add(channel, weight), for a channel on a detour more than once.
    template <class Add>
    void weigh(const Destination& to, const Add& add) {
        const SwitchGraph& graph = routes_.graph();
        const ConstTree tree = routes_.tree(to);
        const std::span<const std::uint8_t> hops = routes_.shortest.hops(to.at);
        if (std::exchange(ordered_for_, to.at) != to.at) order_by(hops);
        std::ranges::copy(routes_.problem->demand.toward(to).weight, weight_.begin());
        for (const SwitchId from : order_) {
            const std::uint32_t weight = weight_[from];
            // A detour is followed up to a switch whose turn is still to come.
            SwitchId at = from;
            for (unsigned steps = 0; weight > 0 && tree[at] != kNoPort && steps < kMaxSwitchHops; ++steps) {
                const ChannelId channel = graph.channel(at, tree[at]);
                at = graph.target(channel);
                if (at == kNone) break;
                add(channel, weight);
                if (hops[at] >= hops[from]) continue;
                weight_[at] += weight;
                break;
            }
        }
    }

private:
    void order_by(std::span<const std::uint8_t> hops);

    const Routes& routes_;
    SwitchId ordered_for_ = kNone;
    std::vector<SwitchId> order_;
    std::vector<std::uint32_t> weight_;
};

Loads loads_of(const Routes& routes, const HostClass& hosts);

}  // namespace ibweave
