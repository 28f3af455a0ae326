// Switches queue packets at their inputs, in one FIFO for each VL, and forward them cut-through. The first
// packet of a FIFO asks for one VL of one output, which serves its requests in turn.
#pragma once

#include "sim/credits.h"

namespace ibweave::sim {

class Switches {
public:
    Switches(NetworkState& state, Credits& credits)
        : state_(state), links_(state.links), packets_(state.packets), credits_(credits) {}

    // Of a packet that has started towards that FIFO.
    void receive(PacketId id, ChannelVlId into);
    // Has the first packet of a FIFO ask for its output, once it is there. Returns that output, or kNone.
    LinkId route_head(ChannelVlId from);
    // The packet that a switch's link sends next on that VL.
    PacketId take(LinkState& link, ChannelVlId out);

private:
    ChannelVlId next_vl(const Packet& packet, const LinkState& in);
    void wake_at(Tick time, ChannelVlId fifo);

    NetworkState& state_;
    Links& links_;
    PacketPool& packets_;
    Credits& credits_;
};

}  // namespace ibweave::sim
