// The rates of the ports together with the routes: which ports are full, which wait, and which can feed
// which.
#pragma once

#include <bitset>

#include "counters/activity.h"
#include "fabric/forwarding_tables.h"

namespace ibweave::counters {

// All that it is given must outlive it.
class FlowView {
public:
    // Without `tables`, any port of a switch may feed any other.
    FlowView(const Sides& of_sides, const Activity& of_activity, const ForwardingTables* of_tables);

    bool is_full(SideId side) const { return is_full_[side]; }
    // For a good share of the time, or for a little between ports that wait and one that is full.
    bool waits(SideId side) const { return waits_[side]; }
    double waiting(SideId side) const {
        return activity.ports[side].waiting.value_or(waits(side) ? kWaiting : 0);
    }
    // 0 where it is not known.
    double gbps(SideId side) const { return gbps_[side]; }
    // Also where that is not known.
    bool receives(EndpointId host) const {
        return activity.ports[far_side(sides.of(host))].busy.value_or(1) >= kIdle;
    }

    // `in` sends to the switch of `out`.
    bool can_feed(SideId in, SideId out) const;
    // The ports of the switch that `in` sends to, if it is one, that it can feed and that are full.
    std::vector<SideId> full_outputs(SideId in) const;
    // The cabled ports of a switch.
    std::vector<SideId> outputs(SwitchId at) const;
    // Those that can feed a switch's port, and wait.
    std::vector<SideId> waiting_feeders(SideId out) const;
    // The entries for a LID, by switch. None if there are no tables, or they end below it.
    std::span<const Port> tree_toward(Lid lid) const {
        return tables != nullptr && raw(lid) < tables->lid_count() ? tables->toward(lid)
                                                                   : std::span<const Port>();
    }
    // Whether the route from a switch to a host takes that channel. It needs the tables.
    bool crosses(SwitchId from, EndpointId to, ChannelId channel) const;

    const Sides& sides;
    const Fabric& fabric;
    const Activity& activity;
    const ForwardingTables* tables;

private:
    void find_turns();
    void find_waiting();

    std::vector<bool> is_full_, waits_;  // by side
    std::vector<double> gbps_;
    // By channel: the ports that its traffic can leave the next switch by.
    std::vector<std::bitset<kMaxPorts + 2>> onward_;
};

}  // namespace ibweave::counters
