// Priority flow control (IEEE 802.1Qbb): a buffer that fills pauses its VL on the hop before, early enough to
// hold what is still on its way. A pause lasts until the resume.
#include "base/error.h"
#include "sim/control/controls.h"

namespace ibweave::sim {
namespace {

// The sender has one credit, which it loses only while it is paused.
class Pfc final : public FlowControl, SignalReceiver {
public:
    explicit Pfc(NetworkState& state)
        : state_(state), links_(state.links), is_paused_(links_.channel_vl_count()) {
        for (ChannelVlId id = 0; id < is_paused_.size(); ++id) {
            const LinkState& link = links_.link(links_.link_of(id));
            links_.channel_vl(id).credits = 1;
            if (link.to != kNone && link.vl_capacity <= headroom(link)) {
                throw Error(
                    "PFC needs room for {} packets on each VL at these delays, and has {}; make the buffer "
                    "larger",
                    headroom(link) + 1, link.vl_capacity);
            }
        }
    }

    void note_entry(LinkState& link, ChannelVlId buffer) override {
        if (!is_paused_[buffer] && links_.channel_vl(buffer).held >= pause_level(link))
            tell_sender(buffer, true);
    }

    void note_exit(ChannelVlId buffer) override {
        if (is_paused_[buffer] && links_.channel_vl(buffer).held <= resume_level(buffer))
            tell_sender(buffer, false);
    }

    unsigned packets_that_keep_shut(ChannelVlId buffer) const override {
        return is_paused_[buffer] && !links_.is_open(buffer) ? resume_level(buffer) + 1 : kNone;
    }

private:
    // The packets that can start during a round trip, for which a pause may wait behind a packet and other
    // signals.
    unsigned headroom(const LinkState& link) const {
        return (2 * state_.scenario.cable_delay + link.packet_ticks * 3 / 2) / link.packet_ticks;
    }
    unsigned pause_level(const LinkState& link) const { return link.vl_capacity - headroom(link); }
    unsigned resume_level(ChannelVlId buffer) const {
        return std::max(pause_level(links_.link(links_.link_of(buffer))), 2U) - 2;
    }

    // A packet counts as held from when it starts, which the far end learns a cable's delay later.
    void tell_sender(ChannelVlId buffer, bool pause) {
        is_paused_[buffer] = pause;
        state_.signals.send_one_hop_back(
            {.kind = pause ? "pfc_pause" : "pfc_resume", .receiver = this, .buffer = buffer, .value = pause},
            state_.scenario.cable_delay);
    }

    void receive(const Signal& signal) override {
        if (signal.value == 0) return state_.events.after(0).credited_vls.push_back(signal.buffer);
        links_.take_credit(links_.link(links_.link_of(signal.buffer)), signal.buffer);
    }

    NetworkState& state_;
    Links& links_;
    std::vector<bool> is_paused_;  // by buffer, as its own switch knows
};

}  // namespace

std::unique_ptr<FlowControl> make_pfc(NetworkState& state) {
    return std::make_unique<Pfc>(state);
}

}  // namespace ibweave::sim
