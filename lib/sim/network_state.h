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

    // The VL that the tables name, or its twin if the control has isolated that destination.
    unsigned vl_or_twin(LinkId out, unsigned vl, Lid to) const {
        return control != nullptr && control->isolates(out, to) ? links.twin_of(vl) : vl;
    }

    // A packet has left that buffer. `flow` is the flow control, by its own type where the call must be
    // quick.
    template <class FlowModel>
    void vacate(ChannelVlId buffer, FlowModel& flow) {
        --links.channel_vl(buffer).held;
        flow.note_exit(buffer);
    }
    void vacate(ChannelVlId buffer) { vacate(buffer, *flow_control); }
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
