// End-to-end flow control, injection throttling and isolation together, as 3SC joins them (Merino et al.
// 2024). Only its abstract was available, so all that follows is ours.
//
// A congested output tells a packet's source directly how far its queue is above a target. The source pauses
// that flow for as long as the excess takes to drain, which acts at once. It also cuts the flow's rate in
// step with the excess, which lasts, and which time undoes. Isolation shields the victims until both have
// worked.
#include <cmath>

#include "sim/control/controls.h"
#include "sim/control/flow_states.h"
#include "sim/control/isolation.h"

namespace ibweave::sim {
namespace {

class ThreeSc final : public CongestionControl, SignalReceiver {
public:
    ThreeSc(NetworkState& state, Settings& settings)
        : state_(state),
          pauses_(settings.is_on("flow_control")),
          throttles_(settings.is_on("throttling")),
          target_(settings.number("target", 8, 0, 1e6)),
          halving_excess_(settings.number("halving_excess", 64, 1, 1e6)),
          recovery_ticks_(settings.number("recovery", 400, 1, kMaxPacketTimes) * Scenario::kTicksPerPacket),
          senders_(state.scenario) {
        if (settings.is_on("isolation")) isolation_.emplace(state, settings, "edge");
    }

    bool isolates(LinkId out, Lid destination) const override {
        return isolation_ && isolation_->isolates(out, destination);
    }

    void note_request(const Packet& packet, ChannelVlId out) override {
        if (isolation_) isolation_->note_request(packet, out);
        Links& links = state_.links;
        const LinkState& link = links.link(links.link_of(out));
        const double excess = links.queued(out) - 1 - std::min(target_, room_in(packet.held_in) / 5);
        if (excess <= 0 || !(pauses_ || throttles_) || !links.is_root(out, state_.now())) return;
        state_.tally.note_detection(state_.now());
        state_.signals.send_from_switch({.kind = "source_notice",
                                         .receiver = this,
                                         .flow = packet.flow,
                                         .buffer = packet.held_in,
                                         .value = static_cast<std::uint32_t>(excess * link.packet_ticks)});
    }

    void note_injection(const Packet& packet, Tick wire_ticks) override {
        Sender* sender = senders_.find(packet.flow);
        if (sender == nullptr) return;
        recover(*sender);
        sender->next =
            std::max(sender->next, state_.now() + static_cast<Tick>(wire_ticks * sender->slowdown));
    }

    Tick earliest_injection(FlowId flow, Sl /*sl*/) const override {
        const Sender* sender = senders_.find(flow);
        return sender != nullptr ? sender->next : 0;
    }

    void tidy() override {
        if (isolation_) isolation_->tidy();
        senders_.forget_if([&](Sender& sender) {
            recover(sender);
            return sender.slowdown == 1 && sender.next <= state_.now();
        });
    }

private:
    struct Sender {
        Tick recovered_until = 0;
        Tick next = 0;
        double slowdown = 1;
    };

    // All senders may come in by one input, whose buffer then caps the queue, and isolation halves that
    // buffer. So the target and the cuts are scaled to it, or many senders would never be slowed enough.
    double room_in(ChannelVlId buffer) const {
        return state_.links.link(state_.links.link_of(buffer)).vl_capacity;
    }

    void recover(Sender& sender) const {
        const double elapsed = state_.now() - std::exchange(sender.recovered_until, state_.now());
        sender.slowdown = std::max(1.0, sender.slowdown / (1 + elapsed / recovery_ticks_));
    }

    void receive(const Signal& notice) override {
        constexpr double kMostSlowdown = 4096;
        Sender& sender = senders_.find_or_add(notice.flow, {state_.now()});
        recover(sender);
        if (pauses_) sender.next = std::max(sender.next, state_.now() + notice.value);
        const double halving = std::min(halving_excess_, 2.5 * room_in(notice.buffer));
        const double cut = std::min(1.0, notice.value / (halving * Scenario::kTicksPerPacket));
        if (throttles_) sender.slowdown = std::min(kMostSlowdown, sender.slowdown * (1 + cut));
        state_.tally.note_reaction(state_.now());
    }

    NetworkState& state_;
    bool pauses_, throttles_;
    double target_, halving_excess_;  // in packets
    double recovery_ticks_;
    FlowStates<Sender> senders_;
    std::optional<Isolation> isolation_;
};

}  // namespace

std::unique_ptr<CongestionControl> make_three_sc(NetworkState& state, Settings& settings) {
    return std::make_unique<ThreeSc>(state, settings);
}

}  // namespace ibweave::sim
