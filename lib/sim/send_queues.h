#pragma once

#include <optional>
#include <vector>

#include "sim/quick_random.h"
#include "sim/scenario.h"

namespace ibweave::sim {

// The hosts' side of the model: streams make packets, which wait in a queue for each destination. The
// queues that share a host and a VL take turns, so a blocked VL holds up only its own destinations.
class SendQueues {
public:
    // Stands for a packet to one destination of a stream.
    struct Ticket {
        std::uint32_t stream = 0;
        std::uint16_t destination = 0;  // index among the stream's
        Sl sl{};
    };

    explicit SendQueues(const Scenario& scenario);

    // When the stream's next packet is due.
    Tick due(std::uint32_t stream) const { return states_[stream].due; }
    // Makes that packet if the pacing allows. Gives a ticket if its queue was empty, for join() or discard().
    std::optional<Ticket> produce(std::uint32_t stream);
    void join(Ticket ticket, unsigned vl) { turns(source(ticket), vl).next_round.push_back(ticket); }
    void discard(Ticket ticket) { remove_packet(ticket); }

    bool empty(EndpointId host, unsigned vl) {
        return turns(host, vl).this_round.empty() && turns(host, vl).next_round.empty();
    }
    Ticket take(EndpointId host, unsigned vl);
    void note_delivery(std::uint32_t stream) {
        if (traffic_.pacing == Pacing::Relay) ++states_[stream].delivered;
    }

    // What produce() and join() will touch, and each of the pointers that take() will follow.
    static constexpr unsigned kTakeDepth = 3;
    void prefetch_produce(const std::vector<std::uint32_t>& streams) const;
    void prefetch_join(Ticket ticket, unsigned vl) const;
    void prefetch_take(EndpointId host, unsigned vl, unsigned depth) const;

    EndpointId source(Ticket ticket) const { return traffic_.streams[ticket.stream].source; }
    EndpointId destination(Ticket ticket) const {
        return traffic_.destinations(traffic_.streams[ticket.stream])[ticket.destination];
    }

private:
    struct alignas(64) StreamState {
        double due = 0;
        double interval = 0;
        std::size_t first_queue = 0;
        std::uint32_t produced = 0;
        std::uint32_t taken = 0;
        std::uint32_t delivered = 0;  // counted under relay pacing
        std::uint16_t drawn = 0;      // the next packet's destination, under open pacing
    };

    // The queues of one host and VL that hold packets. Each sends one in a round, in random order.
    struct alignas(64) Turns {
        std::vector<Ticket> this_round;
        std::vector<Ticket> next_round;
    };

    std::optional<std::uint16_t> next_destination(std::uint32_t stream);
    // Whether the queue still holds a packet.
    bool remove_packet(Ticket ticket);
    Turns& turns(EndpointId host, unsigned vl) { return turns_[first_turns_[host] + vl]; }

    const Scenario& scenario_;
    const Traffic& traffic_;
    QuickRandom random_;
    std::vector<StreamState> states_;
    std::vector<std::uint16_t> backlog_;  // by queue
    std::vector<std::uint32_t> first_turns_;
    std::vector<Turns> turns_;
};

}  // namespace ibweave::sim
