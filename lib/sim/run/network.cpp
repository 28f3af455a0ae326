#include "sim/run/network.h"

#include "sim/control/controls.h"
#include "sim/control/credits.h"
#include "sim/run/deadlock.h"
#include "sim/run/ticker.h"
#include "sim/switches/fifo.h"

namespace ibweave::sim {
namespace {

// How often to look at the buffers, to run slow timers and to report progress.
constexpr Tick kCheckInterval = 100 * Scenario::kTicksPerPacket;

}  // namespace

Network::Network(NetworkState& state, Source& source, Supervisor* supervisor)
    : state_(state),
      links_(state.links),
      source_(source),
      control_(make_congestion_control(state)),
      flow_control_(make_flow_control(state)),
      switches_(make_switches(state)),
      adapters_(state, source),
      prefetcher_(state, *switches_, adapters_),
      trees_(state) {
    state.control = control_.get();
    state.flow_control = flow_control_.get();
    if (supervisor != nullptr) supervision_.emplace(state, *supervisor);
}

void Network::run(const SimProgress& progress) {
    run_until(state_.scenario.warmup_end(), progress);
    if (supervision_) supervision_->carry_counts_over();
    links_.restart_counters(now());
    run_until(state_.scenario.end(), progress);
}

SimResult Network::result(Tick end) {
    const Scenario& scenario = state_.scenario;
    SimResult result = state_.tally.result(end);
    result.load = scenario.options.load;
    result.vl_count = std::popcount(scenario.vls_in_use());
    result.blocked_ports = links_.blocked_ports(now(), std::max(end, now()) - scenario.warmup_end());
    // Near line rate, chance alone fills buffers behind busy ports, and that holds nobody up.
    constexpr double kNearlyAll = 0.9;
    if (scenario.is_scheduled() || result.all.least_share < kNearlyAll * result.load)
        result.roots = trees_.roots();
    result.packets.in_flight = state_.packets.count();
    result.deadlock = deadlock_;
    result.control_hops = state_.signals.hop_count();
    for (const auto& [kind, count] : state_.signals.counts()) result.control_messages.emplace(kind, count);
    return result;
}

// The run goes on after a deadlock, to show how much of the traffic it stops.
void Network::run_until(Tick end, const SimProgress& progress) {
    for (bool has_work = true; has_work && now() < end;) {
        has_work = run_ticks(std::min(now() + kCheckInterval, end));
        inspect();
        if (supervision_) supervision_->step();
        if (progress) progress(has_work ? source_.share_done() : 1);
    }
}

bool Network::skip_to_work() {
    const Tick next = adapters_.next_work();
    if (next != kNever) state_.events.skip_to(next);
    return next != kNever;
}

void Network::inspect() {
    if (control_) control_->tidy();
    std::vector<bool> is_full(links_.channel_vl_count());
    for (LinkId id = 0; id < links_.link_count(); ++id) {
        const LinkState& link = links_.link(id);
        for (ChannelVlId buffer = links_.vl_id(id, 0); link.to != kNone && buffer < links_.vl_id(id + 1, 0);
             ++buffer) {
            // A buffer that holds up its sender still has a place free now and then.
            const unsigned held = links_.channel_vl(buffer).held;
            if (held > 0 && (4 * held >= 3U * link.vl_capacity || !links_.is_open(buffer)))
                is_full[buffer] = true;
        }
    }
    const std::vector<BufferWait> waits = switches_->waits(is_full);
    if (CreditLoop cycle = deadlock_ ? CreditLoop{} : find_deadlock(state_, waits); !cycle.empty())
        deadlock_ = {state_.scenario.microseconds(now()), std::move(cycle)};
    if (now() > state_.scenario.warmup_end()) trees_.sample(is_full, waits);
}

// The usual models get a loop of their own, in which their calls are inlined.
bool Network::run_ticks(Tick end) {
    const auto run_with = [&](auto& switches, auto& flow_control) {
        Ticker ticker(state_, switches, flow_control, adapters_, prefetcher_);
        while (now() < end) {
            if (state_.events.empty() && !skip_to_work()) return false;
            ticker.run_tick();
        }
        return true;
    };
    auto* const credits = dynamic_cast<Credits*>(flow_control_.get());
    auto* const fifos = dynamic_cast<FifoSwitches*>(switches_.get());
    if (credits == nullptr) return run_with(*switches_, *flow_control_);
    return fifos != nullptr ? run_with(*fifos, *credits) : run_with(*switches_, *credits);
}

}  // namespace ibweave::sim
