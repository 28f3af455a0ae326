// InfiniBand congestion control (IBA annex A10). A congested output marks packets with FECN, and the receiver
// returns a BECN for each. That raises the sender's index into a table of gaps between packets, which a timer
// lowers.
#include "sim/control/controls.h"
#include "sim/control/flow_states.h"
#include "sim/control/ib_settings.h"

namespace ibweave::sim {
namespace {

class IbControl final : public CongestionControl, SignalReceiver {
public:
    IbControl(NetworkState& state, Settings& settings)
        : state_(state),
          settings_(settings, state.scenario),
          random_(state.scenario.options.seed + 3),
          throttled_(state.scenario) {
        for (unsigned sl = 0; sl < kSlCount; ++sl)
            timer_ticks_[sl] = state.scenario.ticks(1024.0 * settings_.timer[sl]);
    }

    // That the queue is summed over the inputs, and how the threshold scales it, are our reading.
    void note_forwarding(Packet& packet, ChannelVlId out) override {
        Links& links = state_.links;
        const unsigned capacity = links.link(links.link_of(out)).vl_capacity;
        const unsigned threshold = is_hard_ ? 15 : settings_.threshold;
        if (threshold == 0 || 16 * (links.queued(out) - 1) <= (16 - threshold) * capacity) return;
        const auto is_in_mask = [&] {
            return settings_
                .victim_mask[raw(state_.scenario.fabric.channels()[links.named(out).channel].port)];
        };
        if (packet.bytes < settings_.least_marked_bytes ||
            !(links.is_root(out, state_.now()) || is_in_mask()))
            return;
        state_.tally.note_detection(state_.now());
        if (random_.below((is_hard_ ? 0 : settings_.marking_rate) + 1) == 0) packet.is_marked = true;
    }

    void note_delivery(const Packet& packet, Tick delay) override {
        if (packet.is_marked)
            state_.signals.send_from_destination({"becn", this, packet.flow, packet.sl}, delay);
    }

    void note_injection(const Packet& packet, Tick wire_ticks) override {
        const bool is_always_slowed = settings_.gaps[least_index(packet.sl)] > 0;
        Throttle* throttle = is_always_slowed ? &throttle_of(packet.flow, packet.sl)
                                              : throttled_.find(owner(packet.flow, packet.sl));
        if (throttle == nullptr) return;
        run_timer(*throttle);
        throttle->next = std::max(throttle->next, state_.now()) +
                         static_cast<Tick>(wire_ticks * (1 + settings_.gaps[throttle->index]));
    }

    Tick earliest_injection(FlowId flow, Sl sl) const override {
        const Throttle* throttle = throttled_.find(owner(flow, sl));
        return throttle != nullptr ? throttle->next : 0;
    }

    void prefetch_sender(FlowId flow) const override { throttled_.prefetch_for(flow); }

    void mark_hard(bool is_hard) override { is_hard_ = is_hard; }

    void tidy() override {
        throttled_.forget_if([&](Throttle& throttle) {
            run_timer(throttle);
            return throttle.index == least_index(throttle.sl) && throttle.next <= state_.now();
        });
    }

private:
    struct Throttle {
        Sl sl{};
        std::uint8_t index = 0;
        Tick expires_at = 0;  // the timer's next
        Tick next = 0;
    };

    FlowId owner(FlowId flow, Sl sl) const {
        return settings_.is_by_sl ? FlowId{flow.source, static_cast<Lid>(raw(sl) + 1)} : flow;
    }
    unsigned limited(unsigned index) const { return std::min<unsigned>(index, settings_.gaps.size() - 1); }
    unsigned least_index(Sl sl) const { return limited(settings_.least_index[raw(sl)]); }

    // Each adapter's timer runs freely, in a phase of its own.
    Throttle& throttle_of(FlowId flow, Sl sl) {
        constexpr Tick kScatter = 2654435761;
        const Tick period = timer_ticks_[raw(sl)], now = state_.now();
        Throttle& throttle =
            throttled_.find_or_add(owner(flow, sl), {sl, static_cast<std::uint8_t>(least_index(sl))});
        if (throttle.expires_at == 0)
            throttle.expires_at =
                period == 0 ? kNever : now + period - (now + kScatter * raw(flow.source)) % period;
        return throttle;
    }

    void run_timer(Throttle& throttle) const {
        if (state_.now() < throttle.expires_at) return;
        const Tick period = timer_ticks_[raw(throttle.sl)],
                   expiries = 1 + (state_.now() - throttle.expires_at) / period;
        throttle.expires_at += expiries * period;
        throttle.index -= std::min<Tick>(expiries, throttle.index - least_index(throttle.sl));
    }

    void receive(const Signal& becn) override {
        Throttle& throttle = throttle_of(becn.flow, becn.sl);
        run_timer(throttle);
        throttle.index = limited(throttle.index + settings_.increase[raw(becn.sl)]);
        state_.tally.note_reaction(state_.now());
    }

    NetworkState& state_;
    IbSettings settings_;
    bool is_hard_ = false;
    std::array<Tick, kSlCount> timer_ticks_{};
    QuickRandom random_;
    FlowStates<Throttle> throttled_;
};

}  // namespace

std::unique_ptr<CongestionControl> make_ib_control(NetworkState& state, Settings& settings) {
    return std::make_unique<IbControl>(state, settings);
}

}  // namespace ibweave::sim
