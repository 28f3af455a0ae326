#include "sim/hosts/streams.h"

namespace ibweave::sim {

Streams::Streams(NetworkState& state) : state_(state), traffic_(state.scenario.traffic) {
    // Streams start at different points of their interval, as hosts share no clock.
    constexpr unsigned kStartPhases = 1 << 16;
    const Scenario& scenario = state.scenario;
    for (const EndpointId destination : traffic_.destination_pool) lids_.push_back(scenario.lid(destination));
    states_.reserve(traffic_.streams.size());
    for (const Stream& stream : traffic_.streams) {
        const Tick packet = state.links.link(state.links.injection(stream.source)).packet_ticks;
        const double interval = std::min<double>(packet / (stream.share * scenario.options.load), 1 << 30);
        const double due = interval * state.host_random.below(kStartPhases) / kStartPhases;
        states_.push_back(
            {.due = due, .interval = interval, .source = scenario.lid(stream.source), .drawn = draw(stream)});
        await_packet(states_.size() - 1);
    }
}

// A slow stream waits one span of the wheel at a time. That costs less than the overflow queue, and it sets
// the order of the streams within a tick, on which seeded results depend.
inline void Streams::await_packet(std::uint32_t stream) {
    const Tick wait =
        std::max<Tick>(static_cast<std::int64_t>(states_[stream].due), state_.now()) - state_.now();
    state_.events.after(std::min(wait, state_.events.span())).due_streams.push_back(stream);
}

inline Lid Streams::next_destination(std::uint32_t stream) {
    StreamState& state = states_[stream];
    const Stream& plan = traffic_.streams[stream];
    const unsigned message = traffic_.message_packets;
    if (traffic_.pacing == Pacing::InTurn) {
        if (state.produced - state.taken >= message) return kNoLid;
        return lids_[plan.first_destination + state.produced / message % plan.destination_count];
    }
    if (plan.hot && traffic_.hot_period > 0) {
        // A long backlog would keep the last host hot.
        constexpr unsigned kMostWaiting = 4;
        if (state.produced - state.taken >= kMostWaiting) return kNoLid;
        const Tick period = traffic_.hot_period * Scenario::kTicksPerPacket;
        return lids_[plan.first_destination + state_.now() / period % plan.destination_count];
    }
    if (traffic_.pacing == Pacing::Relay && state.produced >= states_[plan.relays].delivered + message)
        return kNoLid;
    return plan.destination_count == 1 ? state.drawn : std::exchange(state.drawn, draw(plan));
}

inline void Streams::make_packet(std::uint32_t stream, std::vector<Ticket>& filled) {
    StreamState& state = states_[stream];
    state.due += state.interval;
    const Lid to = next_destination(stream);
    if (to == kNoLid) return;
    std::uint16_t& waiting = state.backlog.packets_for(to, state_.scenario.tables.unicast.lid_count());
    if (waiting == UINT16_MAX) return;
    ++state.produced;
    if (++waiting == 1) filled.push_back({stream, to, state_.scenario.path_sl(state.source, to)});
}

void Streams::produce(const Events& events, std::vector<Ticket>& filled) {
    const auto is_due = [&](std::uint32_t stream) {
        return states_[stream].due < static_cast<std::int64_t>(state_.now() + 1);
    };
    for (const std::uint32_t stream : events.due_streams) {
        if (!is_due(stream)) continue;
        prefetch(traffic_.streams[stream]);
        states_[stream].backlog.prefetch_for(states_[stream].drawn);
    }
    for (const std::uint32_t stream : events.due_streams) {
        if (is_due(stream)) make_packet(stream, filled);
        await_packet(stream);
    }
}

bool Streams::take(Ticket ticket, Packet& /*packet*/) {
    StreamState& state = states_[ticket.stream];
    ++state.taken;
    return state.backlog.take(ticket.destination);
}

void Streams::note_delivery(const Packet& packet, Tick /*arrival*/) {
    if (traffic_.pacing == Pacing::Relay) ++states_[packet.stream].delivered;
}

}  // namespace ibweave::sim
