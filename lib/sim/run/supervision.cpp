#include "sim/run/supervision.h"

namespace ibweave::sim {

Supervision::Supervision(NetworkState& state, Supervisor& supervisor)
    : state_(state), supervisor_(supervisor), carried_(state.links.link_count()) {
    state.tally.watch_order();
}

Supervision::Ticks Supervision::ticks_of(LinkId link) const {
    const LinkState& state = state_.links.link(link);
    return {carried_[link].busy + state.busy_ticks,
            carried_[link].blocked + state.blocked_until(state_.now())};
}

void Supervision::carry_counts_over() {
    for (LinkId link = 0; link < carried_.size(); ++link) carried_[link] = ticks_of(link);
}

CounterSample Supervision::sample() const {
    constexpr double kBitsInWord = 32;
    const Sides& sides = supervisor_.sides();
    const WaitTicks wait_ticks(sides);
    const double tick_seconds = 1e-9 * state_.scenario.tick_ns();
    const auto reading = [](double value) {
        return Reading{static_cast<std::uint64_t>(value), Reading::Width::Wide};
    };
    CounterSample sample{"the simulator", ListBy<SideId, PortReadings>(sides.size()),
                         tick_seconds * static_cast<double>(state_.now())};
    for (SideId side{0}; side < sides.size(); ++side) {
        const EndpointId host = sides.host(side);
        if (host == kNone && sides.channel(side) == kNone) continue;
        const Ticks ticks =
            ticks_of(host != kNone ? state_.links.injection(host) : LinkId{sides.channel(side)});
        sample.ports[side].counters[Counter::XmitData] =
            sample.ports[far_side(side)].counters[Counter::RcvData] = reading(
                tick_seconds * static_cast<double>(ticks.busy) * sides.gbps(side) * 1e9 / kBitsInWord);
        sample.ports[side].counters[Counter::XmitWait] =
            reading(tick_seconds * static_cast<double>(ticks.blocked) * wait_ticks.per_second(side));
    }
    return sample;
}

void Supervision::step() {
    if (state_.now() >= next_poll_) {
        supervisor_.note_counters(sample());
        next_poll_ = state_.now() + supervisor_.poll_period() * Scenario::kTicksPerPacket;
    }
    supervisor_.step();
    if (state_.control != nullptr) state_.control->mark_hard(supervisor_.throttles());
}

}  // namespace ibweave::sim
