// A packet is sent only with a credit for a place in the next buffer, and the credit goes back when the
// packet has left it.
#pragma once

#include "sim/network_state.h"

namespace ibweave::sim {

class Credits final : public FlowControl {
public:
    explicit Credits(NetworkState& state)
        : state_(state), links_(state.links), plenty_(plenty_in(state.scenario)) {}

    void note_entry(LinkState& link, ChannelVlId buffer) override { links_.take_credit(link, buffer); }

    void note_exit(ChannelVlId buffer) override {
        std::uint16_t& credits = links_.channel_vl(buffer).credits;
        if (credits >= plenty_) {
            ++credits;
        } else {
            state_.events.after(state_.scenario.cable_delay).credited_vls.push_back(buffer);
        }
    }

    unsigned packets_that_keep_shut(ChannelVlId buffer) const override {
        return links_.link(links_.link_of(buffer)).vl_capacity;
    }

private:
    // From how many credits on the delay of another cannot show. A sender of full packets spends at most one
    // meanwhile. A congestion control also sees whether that was its last, and adaptive routing counts them
    // all.
    static unsigned plenty_in(const Scenario& scenario) {
        if (scenario.cable_delay >= Scenario::kTicksPerPacket || scenario.is_scheduled() ||
            scenario.options.adaptive != nullptr)
            return kNone;
        return scenario.watches_queues() ? 2 : 1;
    }

    NetworkState& state_;
    Links& links_;
    unsigned plenty_;
};

}  // namespace ibweave::sim
