// The load that trees put on the channels.
#pragma once

#include "routing/trees/routes.h"

namespace ibweave {

// The host traffic on one destination's tree.
class TreeFlow {
public:
    explicit TreeFlow(const Problem& problem)
        : problem_(&problem), weight_behind_(problem.graph.size()), next_(problem.graph.size()) {}

    // Sources without an entry are passed over.
    void trace(ConstTree tree, const Destination& to);

    // The switches that carry traffic, each after the one that it forwards to. The destination is left out.
    const std::vector<SwitchId>& carriers() const { return carriers_; }
    // The weight that is sent through a switch, its own hosts' included.
    std::uint32_t& weight_behind(SwitchId at) { return weight_behind_[at]; }
    SwitchId next_when_traced(SwitchId carrier) const { return next_[carrier]; }
    // To be called when a switch starts to carry traffic after trace().
    void note_carrier(SwitchId at) { late_carriers_.push_back(at); }

private:
    const Problem* problem_;
    std::vector<SwitchId> carriers_;
    std::vector<SwitchId> late_carriers_;
    std::vector<std::uint32_t> weight_behind_;
    std::vector<SwitchId> next_;  // of each carrier, as traced
};

Loads loads_of(const Routes& routes, const HostClass& hosts);

}  // namespace ibweave
