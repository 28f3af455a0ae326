// Carries SLs down route trees, through the SL2VL tables, and records the turns that they take.
#pragma once

#include <vector>

#include "analysis/verify/route_tree.h"
#include "analysis/verify/used_turns.h"
#include "fabric/tables.h"

namespace ibweave::analysis {

// One for all threads. Call carry() for each tree, and then finish().
class SlCarrier {
public:
    // Each pair uses the SL that `granted` gives it or, if that is null, all of `sls`.
    SlCarrier(const Fabric& fabric, UsedTurns& turns, SlSet sls, PathSls granted, unsigned threads);

    void carry(const RouteTree& tree, unsigned worker);
    // After carry(): the VLs on which that traffic leaves a switch, other than the destination's.
    VlSet vls_leaving(const RouteTree& tree, unsigned worker, SwitchId at, Traffic which) const;
    // Returns the traffic that endpoints sent.
    Traffic finish();

private:
    std::span<const Endpoint> endpoints_at(SwitchId at) const;
    void start_alike(const RouteTree& tree, std::vector<Traffic>& leaving);
    void start_granted(const RouteTree& tree, std::vector<Traffic>& leaving);
    Traffic enter(const Endpoint& source, ChannelId out, Traffic traffic);

    const Fabric& fabric_;
    UsedTurns& turns_;
    const Sl2VlIndex& sl2vl_;
    SlSet sls_;
    PathSls granted_;
    // By channel and map: what the switch's own endpoints put on it, when the destination is a host.
    std::vector<Traffic> starting_;
    // By channel: whether it is the first of a route to a host (low half) or to another endpoint (high).
    std::vector<Traffic> first_hops_;
    std::vector<std::vector<Traffic>> leaving_;  // by worker, then by switch and map
    Traffic sent_ = 0;
};

}  // namespace ibweave::analysis
