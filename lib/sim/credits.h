// Link-level flow control: a packet is sent only with a credit for a place in the next FIFO, and the credit
// goes back when the packet has left that FIFO.
#pragma once

#include "sim/network_state.h"

namespace ibweave::sim {

class Credits {
public:
    explicit Credits(NetworkState& state) : state_(state), links_(state.links) {}

    void spend(LinkState& link, ChannelVlId id) {
        ChannelVlState& fifo = links_.channel_vl(id);
        link.credited ^= VlSet{--fifo.credits == 0} << links_.vl_of(id);
        ++fifo.held;
    }

    void send_back(ChannelVlId id) {
        ChannelVlState& fifo = links_.channel_vl(id);
        --fifo.held;
        // A sender that has a credit cannot need a second within one packet time, so the delay cannot show.
        if (fifo.credits > 0 && state_.cable_delay < Scenario::kTicksPerPacket) {
            ++fifo.credits;
        } else {
            state_.events.after(state_.cable_delay).credited_vls.push_back(id);
        }
    }

    // True if the link was silent for want of a credit.
    bool receive(ChannelVlId id) {
        LinkState& link = links_.link(links_.link_of(id));
        ++links_.channel_vl(id).credits;
        link.credited |= vl_bit(links_.vl_of(id));
        return link.blocked;
    }

private:
    NetworkState& state_;
    Links& links_;
};

}  // namespace ibweave::sim
