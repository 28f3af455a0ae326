// For each switch, one tree of short legal routes to it. Management traffic follows these trees, and every
// way of balancing falls back on them, since they are known to reach everything.
#pragma once

#include <span>
#include <vector>

#include "routing/problem.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

// By switch: the output port towards one destination.
using Tree = std::span<Port>;
using ConstTree = std::span<const Port>;

class ShortestTrees {
public:
    static constexpr std::uint8_t kUnreached = 255;

    // Throws Mismatch if the rule leaves a pair that it binds without a route, or a route is too long.
    ShortestTrees(const Problem& problem, const TurnRule& rule);

    // kNoPort at the destination itself and in other components.
    ConstTree toward(SwitchId destination) const { return {&ports_[destination * size_], size_}; }
    std::span<const std::uint8_t> hops(SwitchId destination) const {
        return {&hops_[destination * size_], size_};
    }

    // A switch that a tree in the making cannot take in legally is helped by holding the switches ahead of
    // it to their shortest routes. This marks the first that differs; `chosen(at)` is its present port.
    template <class Chosen>
    void pin_ahead_of(const SwitchGraph& graph, SwitchId stranded, SwitchId destination, const Chosen& chosen,
                      std::vector<bool>& pinned) const {
        const ConstTree tree = toward(destination);
        for (SwitchId at = graph.target(graph.channel(stranded, tree[stranded])); at != destination;
             at = graph.target(graph.channel(at, tree[at]))) {
            pinned[at] = true;
            if (chosen(at) != tree[at]) return;
        }
    }

private:
    std::size_t size_;
    std::vector<Port> ports_;
    std::vector<std::uint8_t> hops_;
};

}  // namespace ibweave
