// The load that trees put on the channels.
#pragma once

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
    SwitchId next_when_traced(SwitchId carrier) const { return next_[carrier]; }

private:
    const Problem* problem_;
    // Each has one more place than there are switches, for where the tree ends.
    std::vector<std::uint32_t> weight_behind_;
    std::vector<SwitchId> next_;
    std::vector<std::uint16_t> children_;
    std::vector<SwitchId> queue_;
    std::vector<SwitchId> carriers_;  // filled from the end
    std::size_t first_carrier_ = 0;
    std::size_t traced_ = 0;
};

Loads loads_of(const Routes& routes, const HostClass& hosts);

}  // namespace ibweave
