#include "sim/send_queues.h"

#include <limits>
#include <utility>

#include "sim/cache_hint.h"

namespace ibweave::sim {
namespace {

// Streams start at different points of their interval, as hosts share no clock.
constexpr unsigned kStartPhases = 1 << 16;

}  // namespace

SendQueues::SendQueues(const Scenario& scenario)
    : scenario_(scenario),
      traffic_(scenario.traffic),
      random_(scenario.options.seed),
      first_turns_(scenario.fabric.endpoints().size(), kNone) {
    std::size_t queue_count = 0;
    std::uint32_t turns_count = 0;
    for (const Stream& stream : traffic_.streams) {
        const Tick packet =
            scenario.packet_ticks(scenario.fabric.cable_of(scenario.channel_to(stream.source)));
        // The cap keeps every due time within a Tick.
        const double interval = std::min<double>(packet / (stream.share * scenario.options.load), 1 << 30);
        states_.push_back({interval * random_.below(kStartPhases) / kStartPhases, interval, queue_count});
        states_.back().drawn = random_.below(stream.destination_count);
        queue_count += stream.destination_count;
        if (first_turns_[stream.source] == kNone) {
            first_turns_[stream.source] = turns_count;
            turns_count += std::bit_width(scenario.vls_in_use());
        }
    }
    backlog_.resize(queue_count);
    turns_.resize(turns_count);
}

std::optional<std::uint16_t> SendQueues::next_destination(std::uint32_t stream) {
    StreamState& state = states_[stream];
    const std::uint32_t count = traffic_.streams[stream].destination_count;
    const unsigned message = traffic_.message_packets;
    switch (traffic_.pacing) {
        case Pacing::InTurn:
            if (state.produced - state.taken >= message) return std::nullopt;
            return state.produced / message % count;
        case Pacing::Relay:
            if (state.produced >= states_[traffic_.streams[stream].relays].delivered + message) {
                return std::nullopt;
            }
            break;
        case Pacing::Open:
            break;
    }
    return count == 1 ? 0 : std::exchange(state.drawn, random_.below(count));
}

std::optional<SendQueues::Ticket> SendQueues::produce(std::uint32_t stream) {
    StreamState& state = states_[stream];
    state.due += state.interval;
    const std::optional<std::uint16_t> index = next_destination(stream);
    if (!index) return std::nullopt;
    std::uint16_t& backlog = backlog_[state.first_queue + *index];
    if (backlog == std::numeric_limits<std::uint16_t>::max()) return std::nullopt;
    ++state.produced;
    if (++backlog > 1) return std::nullopt;
    Ticket ticket{stream, *index};
    ticket.sl = scenario_.path_sl(source(ticket), destination(ticket));
    return ticket;
}

bool SendQueues::remove_packet(Ticket ticket) {
    StreamState& state = states_[ticket.stream];
    ++state.taken;
    return --backlog_[state.first_queue + ticket.destination] > 0;
}

SendQueues::Ticket SendQueues::take(EndpointId host, unsigned vl) {
    auto& [this_round, next_round] = turns(host, vl);
    if (this_round.empty()) {
        this_round.swap(next_round);
        for (std::size_t left = this_round.size(); left > 1; --left)
            std::swap(this_round[left - 1], this_round[random_.below(left)]);
    }
    const Ticket ticket = this_round.back();
    this_round.pop_back();
    if (remove_packet(ticket)) next_round.push_back(ticket);
    return ticket;
}

void SendQueues::prefetch_produce(const std::vector<std::uint32_t>& streams) const {
    for (const std::uint32_t stream : streams) {
        prefetch(traffic_.streams[stream]);
        prefetch(backlog_[states_[stream].first_queue + states_[stream].drawn]);
    }
}

void SendQueues::prefetch_join(Ticket ticket, unsigned vl) const {
    const std::vector<Ticket>& later = turns_[first_turns_[source(ticket)] + vl].next_round;
    if (!later.empty()) prefetch(later.back());
}

void SendQueues::prefetch_take(EndpointId host, unsigned vl, unsigned depth) const {
    const Turns& waiting = turns_[first_turns_[host] + vl];
    if (depth == 0) return prefetch(waiting);
    const Ticket& ticket = (waiting.this_round.empty() ? waiting.next_round : waiting.this_round).back();
    if (depth == 1) return prefetch(ticket);
    prefetch(backlog_[states_[ticket.stream].first_queue + ticket.destination]);
}

}  // namespace ibweave::sim
