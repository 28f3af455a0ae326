// A packet is sent only with a credit for a place in the next buffer, and the credit goes back when the
// packet has left it.
#pragma once

#include "sim/network_state.h"

namespace ibweave::sim {

class Credits final : public FlowControl {
public:
    explicit Credits(NetworkState& state)
        : state_(state),
          links_(state.links),
          can_skip_delay_(state.scenario.cable_delay < Scenario::kTicksPerPacket &&
                          !state.scenario.watches_queues() && !state.scenario.is_scheduled()) {}

    void note_entry(LinkState& link, ChannelVlId buffer) override { links_.take_credit(link, buffer); }

    void note_exit(ChannelVlId buffer) override {
        std::uint16_t& credits = links_.channel_vl(buffer).credits;
        if (credits > 0 && can_skip_delay_) {
            ++credits;
        } else {
            state_.events.after(state_.scenario.cable_delay).credited_vls.push_back(buffer);
        }
    }

    unsigned packets_that_keep_shut(ChannelVlId buffer) const override {
        return links_.link(links_.link_of(buffer)).vl_capacity;
    }

private:
    NetworkState& state_;
    Links& links_;
    // A sender of full packets that has a credit cannot need a second within one packet time.
    bool can_skip_delay_;
};

}  // namespace ibweave::sim
