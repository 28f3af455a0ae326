// The load that trees put on the channels.
#pragma once

#include "routing/trees/routes.h"

namespace ibweave {

// The host traffic on one destination's tree.
class TreeFlow {
public:
    explicit TreeFlow(const Problem& problem)
        : problem_(&problem), hosts_behind_(problem.graph.size()), next_(problem.graph.size()) {}

    // Sources without an entry are passed over.
    void trace(ConstTree tree, SwitchId destination);

    // The switches that carry traffic, each after the one that it forwards to. The destination is left out.
    const std::vector<SwitchId>& carriers() const { return carriers_; }
    // How many hosts send through a switch, its own included.
    std::uint32_t& hosts_behind(SwitchId at) { return hosts_behind_[at]; }
    SwitchId next_when_traced(SwitchId carrier) const { return next_[carrier]; }
    // To be called when a switch starts to carry traffic after trace().
    void note_carrier(SwitchId at) { late_carriers_.push_back(at); }

private:
    const Problem* problem_;
    std::vector<SwitchId> carriers_;
    std::vector<SwitchId> late_carriers_;
    std::vector<std::uint32_t> hosts_behind_;
    std::vector<SwitchId> next_;  // of each carrier, as traced
};

// By channel, in host pairs. All terms are multiples of 2^-7, so sums are exact in any order.
using Loads = std::vector<double>;

Loads loads_of(const Routes& routes, const HostClass& hosts);
Loads loads_of(const Routes& routes);
// The highest load, each scaled by its channel's rate_factor.
double peak_scaled_load(const Problem& problem, const Loads& loads);

}  // namespace ibweave
