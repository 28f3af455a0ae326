// The hosts' adapters. The send queues that share a host and a VL take turns, so a blocked VL holds up only
// its own destinations, and a queue that congestion control has slowed holds up none.
#pragma once

#include <queue>
#include <tuple>

#include "sim/hosts/source.h"

namespace ibweave::sim {

class Adapters {
public:
    Adapters(NetworkState& state, Source& source);

    // Calls offer(link) for each link that has a new send queue to serve, and may call it with kNone.
    template <class Offer>
    void wake(const Events& events, const Offer& offer) {
        source_.produce(events, ready_);
        if (ready_.size() > 1) prefetch_joins();
        for (const Ticket ticket : ready_) offer(admit(ticket));
        ready_.clear();
        while (!resting_.empty() && resting_.top().until <= state_.now()) offer(end_rest());
    }

    // The packet that the host's link sends next on that VL.
    PacketId take(LinkState& link, EndpointId host, unsigned vl);
    // Of a packet that a link has started to send, and that is all there after `delay`.
    void receive(PacketId id, Tick delay);

    // When wake() has work that no event stands for.
    Tick next_work() const {
        return std::min(source_.next_work(), resting_.empty() ? kNever : resting_.top().until);
    }

    // Prefetches what take() will touch on these VLs.
    void warm(const std::vector<ChannelVlId>& departures) const;

private:
    // The queues of one host and VL that hold packets. Each sends one in a round, in random order.
    struct alignas(64) Turns {
        std::vector<Ticket> this_round;
        std::vector<Ticket> next_round;
    };
    struct Resting {
        Tick until = 0;
        Tick since = 0;
        Ticket ticket;
        // The earliest is on top, and then the one that has rested longest.
        bool operator<(const Resting& other) const {
            return std::tie(until, since, ticket.stream, ticket.destination) >
                   std::tie(other.until, other.since, other.ticket.stream, other.ticket.destination);
        }
    };

    void prefetch_joins() const;
    // Each returns the host's link, or kNone if the queue cannot send now.
    LinkId admit(Ticket ticket);
    LinkId end_rest();
    LinkId join_turns(Ticket ticket, EndpointId host, Tick link_free_at, Tick waiting_since);

    EndpointId sender_of(Ticket ticket) const {
        return state_.scenario.traffic.streams[ticket.stream].source;
    }
    Packet packet_for(Ticket ticket, EndpointId host) const;

    NetworkState& state_;
    Source& source_;
    std::vector<std::uint32_t> first_turns_;  // by endpoint
    LargeVector<Turns> turns_;
    std::vector<Ticket> ready_;
    std::priority_queue<Resting> resting_;
};

}  // namespace ibweave::sim
