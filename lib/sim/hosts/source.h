// What makes the hosts' packets. It keeps a send queue for each stream and destination that has any.
#pragma once

#include "sim/network_state.h"

namespace ibweave::sim {

// Stands for a send queue that holds a packet.
struct Ticket {
    std::uint32_t stream = 0;
    Lid destination = kNoLid;
    Sl sl{};
};

class Source {
public:
    virtual ~Source() = default;

    // At each tick. Adds a ticket for each send queue that was empty and is no longer.
    virtual void produce(const Events& events, std::vector<Ticket>& filled) = 0;
    // Takes the queue's first packet, and may set its size and message. Returns whether more are left.
    virtual bool take(Ticket ticket, Packet& packet) = 0;
    virtual void note_delivery(const Packet& packet, Tick arrival) = 0;

    // When produce() has work that no event stands for.
    virtual Tick next_work() const { return kNever; }
    virtual double share_done() const = 0;
    // Starts to load what take() will touch.
    virtual void prefetch_take(Ticket /*ticket*/) const {}
};

}  // namespace ibweave::sim
