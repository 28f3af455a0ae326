// The rates of the ports together with the routes: which ports are full, which wait, and which can feed
// which.
#pragma once

#include <bitset>

#include "counters/activity.h"
#include "fabric/forwarding_tables.h"

namespace ibweave::counters {

// Shares of a port's time. The figures are ours.
inline constexpr double kFull = 0.85, kWaiting = 0.05, kIdle = 0.01;

// All that it is given must outlive it.
class FlowView {
public:
    // Without `tables`, any port of a switch may feed any other.
    FlowView(const Sides& of_sides, const Activity& of_activity, const ForwardingTables* of_tables);

    bool is_full(SideId side) const { return activity.ports[side].busy >= kFull; }
    bool waits(SideId side) const {
        return activity.ports[side].waiting >= kWaiting || activity.ports[side].has_filled_wait;
    }
    double waiting(SideId side) const {
        return activity.ports[side].waiting.value_or(waits(side) ? kWaiting : 0);
    }
    // 0 where it is not known.
    double gbps(SideId side) const { return activity.ports[side].busy.value_or(0) * sides.gbps(side); }
    // Also where that is not known.
    bool receives(EndpointId host) const {
        return activity.ports[far_side(sides.of(host))].busy.value_or(1) >= kIdle;
    }

    // `in` sends to the switch of `out`.
    bool can_feed(SideId in, SideId out) const;
    // The cabled ports of a switch.
    std::vector<SideId> outputs(SwitchId at) const;
    // Those that can feed a switch's port, and wait.
    std::vector<SideId> waiting_feeders(SideId out) const;
    // Whether the route from a switch to a host takes that channel. It needs the tables.
    bool crosses(SwitchId from, EndpointId to, ChannelId channel) const;

    const Sides& sides;
    const Fabric& fabric;
    const Activity& activity;
    const ForwardingTables* tables;

private:
    // By channel: the ports that its traffic can leave the next switch by.
    std::vector<std::bitset<kMaxPorts + 2>> onward_;
};

}  // namespace ibweave::counters
