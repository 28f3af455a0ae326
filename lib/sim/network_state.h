#pragma once

#include "sim/congestion_control.h"
#include "sim/flow_control.h"
#include "sim/signals.h"
#include "sim/tally.h"

namespace ibweave::sim {

// What the hosts, the switches and the controls of one run share.
struct NetworkState {
    explicit NetworkState(const Scenario& of)
        : scenario(of),
          links(of),
          tally(of),
          events(of.hop_delay + links.slowest_packet_ticks()),
          signals(of, links, events),
          host_random(of.options.seed) {}

    Tick now() const { return events.now(); }

    // A packet of that buffer has been discarded.
    void vacate(ChannelVlId buffer) {
        --links.channel_vl(buffer).held;
        flow_control->note_exit(buffer);
    }
    void remove(PacketId id) {
        packets[id].held_in = kNone;
        packets.remove(id);
    }

    const Scenario& scenario;
    Links links;
    Tally tally;
    EventWheel events;
    Signals signals;
    Pool<Packet> packets;
    QuickRandom host_random;
    FlowControl* flow_control = nullptr;
    CongestionControl* control = nullptr;  // null if there is none
};

}  // namespace ibweave::sim
