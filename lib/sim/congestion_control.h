// The points at which a congestion control takes part. Each call is made at one switch or one adapter, and
// may use only what is known there. To tell another place, it sends a signal.
#pragma once

#include "sim/packet.h"

namespace ibweave::sim {

class CongestionControl {
public:
    virtual ~CongestionControl() = default;

    // At the switch or adapter that sends on `out`: whether the packet takes the twin of its VL.
    virtual bool isolates(LinkId /*out*/, Lid /*destination*/) const { return false; }

    // At a switch. The packet counts among those that are queued for `out` in both calls.
    virtual void note_request(const Packet& /*packet*/, ChannelVlId /*out*/) {}
    virtual void note_forwarding(Packet& /*packet*/, ChannelVlId /*out*/) {}

    // At the receiving adapter, which has all of the packet after `delay`.
    virtual void note_delivery(const Packet& /*packet*/, Tick /*delay*/) {}

    // At the sending adapter.
    virtual void note_injection(const Packet& /*packet*/, Tick /*wire_ticks*/) {}
    virtual Tick earliest_injection(FlowId /*flow*/, Sl /*sl*/) const { return 0; }
    virtual void prefetch_sender(FlowId /*flow*/) const {}

    // From the subnet manager: whether to mark every packet as early as can be, in place of the usual
    // settings.
    virtual void mark_hard(bool /*is_hard*/) {}

    // Everywhere, about every hundred packet times: for slow timers, and to forget what is idle.
    virtual void tidy() {}
};

}  // namespace ibweave::sim
