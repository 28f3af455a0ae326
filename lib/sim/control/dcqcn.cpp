// DCQCN (Zhu et al. 2015). Switches mark more packets the longer a queue is, and receivers return CNPs. A
// sender cuts its rate by how often it has lately been notified, and then climbs back towards the rate before
// the cut.
#include "sim/control/controls.h"
#include "sim/control/flow_states.h"

namespace ibweave::sim {
namespace {

class Dcqcn final : public CongestionControl, SignalReceiver {
public:
    // The steps are those of 25 Gb/s, as shares of line rate. The thresholds are ours, since the usual ones
    // are larger than an InfiniBand buffer.
    Dcqcn(NetworkState& state, Settings& settings)
        : state_(state),
          least_queue_(settings.number("kmin", 0.125, 0, 1000)),
          full_queue_(settings.number("kmax", 4 * least_queue_, least_queue_, 4000)),
          most_marked_(settings.number("pmax", 0.2, 0, 1)),
          gain_(settings.number("g", 1.0 / 256, 1e-4, 1)),
          cut_period_(period(settings, "cut_us", 50)),
          raise_period_(period(settings, "raise_us", 55)),
          first_step_(settings.number("rai", 0.0002, 1e-6, 1)),
          later_step_(settings.number("rhai", 0.002, 1e-4, 1)),
          least_rate_(settings.number("min_rate", 0.004, 1e-4, 1)),
          random_(state.scenario.options.seed + 3),
          senders_(state.scenario),
          quiet_until_(state.scenario) {}

    void note_forwarding(Packet& packet, ChannelVlId out) override {
        constexpr double kDraws = 1 << 20;
        Links& links = state_.links;
        const double queue = (links.queued(out) - 1.0) / links.link(links.link_of(out)).vl_capacity;
        if (queue <= least_queue_) return;
        state_.tally.note_detection(state_.now());
        const double chance =
            queue > full_queue_ ? 1 : most_marked_ * (queue - least_queue_) / (full_queue_ - least_queue_);
        if (random_.below(kDraws) < chance * kDraws) packet.is_marked = true;
    }

    void note_delivery(const Packet& packet, Tick delay) override {
        if (!packet.is_marked) return;
        Tick& quiet_until = quiet_until_.find_or_add(packet.flow, 0);
        if (state_.now() < quiet_until) return;
        quiet_until = state_.now() + cut_period_;
        state_.signals.send_from_destination({"cnp", this, packet.flow}, delay);
    }

    void note_injection(const Packet& packet, Tick wire_ticks) override {
        Sender* sender = senders_.find(packet.flow);
        if (sender == nullptr) return;
        run_timers(*sender);
        sender->next = state_.now() + static_cast<Tick>(wire_ticks / sender->rate);
    }

    Tick earliest_injection(FlowId flow, Sl /*sl*/) const override {
        const Sender* sender = senders_.find(flow);
        return sender != nullptr ? sender->next : 0;
    }

    // A flow that has long been silent starts anew.
    void tidy() override {
        constexpr Tick kSilentPeriods = 100;
        senders_.forget_if([&](const Sender& sender) {
            return sender.next + kSilentPeriods * raise_period_ < state_.now();
        });
        quiet_until_.forget_if([&](Tick until) { return until <= state_.now(); });
    }

private:
    // Rates are shares of line rate.
    struct Sender {
        Tick next = 0;
        Tick cut_at = 0;
        Tick raise_at = kNever;
        double rate = 1;
        double target = 1;
        double alpha = 1;
        unsigned raises = 0;
        bool is_notified = false;
    };

    Tick period(Settings& settings, std::string_view key, double usual_us) const {
        return std::max<Tick>(state_.scenario.ticks(1000 * settings.number(key, usual_us, 1, 1e6)), 1);
    }

    void run_timers(Sender& sender) const {
        while (std::min(sender.cut_at, sender.raise_at) <= state_.now()) {
            if (sender.raise_at < sender.cut_at) {
                if (++sender.raises > 1)
                    sender.target =
                        std::min(1.0, sender.target + (sender.raises == 2 ? first_step_ : later_step_));
                sender.rate = (sender.rate + sender.target) / 2;
                sender.raise_at += raise_period_;
                continue;
            }
            sender.alpha += gain_ * ((sender.is_notified ? 1 : 0) - sender.alpha);
            if (std::exchange(sender.is_notified, false)) {
                sender.target = sender.rate;
                sender.rate = std::max(least_rate_, sender.rate * (1 - sender.alpha / 2));
                sender.raises = 0;
                sender.raise_at = sender.cut_at + raise_period_;
            }
            sender.cut_at += cut_period_;
        }
    }

    // A flow's timers start with its first CNP.
    void receive(const Signal& cnp) override {
        Sender& sender = senders_.find_or_add(
            cnp.flow, {.next = state_.now(), .cut_at = state_.now(), .is_notified = true});
        const bool is_first = sender.raise_at == kNever;
        run_timers(sender);
        sender.is_notified = !is_first;
        state_.tally.note_reaction(state_.now());
    }

    NetworkState& state_;
    double least_queue_, full_queue_;  // in buffers of one VL
    double most_marked_, gain_;
    Tick cut_period_, raise_period_;
    double first_step_, later_step_, least_rate_;
    QuickRandom random_;
    FlowStates<Sender> senders_;
    FlowStates<Tick> quiet_until_;  // at the receivers
};

}  // namespace

std::unique_ptr<CongestionControl> make_dcqcn(NetworkState& state, Settings& settings) {
    return std::make_unique<Dcqcn>(state, settings);
}

}  // namespace ibweave::sim
