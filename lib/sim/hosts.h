// The adapters: they make packets when their streams are due, hand them to their links, and take in what
// arrives.
#pragma once

#include "sim/network_state.h"
#include "sim/send_queues.h"

namespace ibweave::sim {

class Hosts {
public:
    explicit Hosts(NetworkState& state);

    // Calls offer(link) for each link that has a new send queue to serve.
    template <class Offer>
    void produce(const std::vector<std::uint32_t>& due_streams, const Offer& offer) {
        for (const std::uint32_t stream : due_streams) {
            if (queues_.due(stream) <= state_.now()) make_packet(stream);
            await_packet(stream);
        }
        for (const auto& [ticket, vl] : new_queues_) queues_.prefetch_join(ticket, vl);
        for (const auto& [ticket, vl] : new_queues_) offer(join_turns(ticket, vl));
        new_queues_.clear();
    }

    // The packet that the host's link sends next on that VL.
    PacketId take(LinkState& link, EndpointId host, unsigned vl);
    // Of a packet that `link` has started to send.
    void receive(PacketId id, const LinkState& link);

    const SendQueues& queues() const { return queues_; }

private:
    void await_packet(std::uint32_t stream);
    void make_packet(std::uint32_t stream);
    LinkId join_turns(SendQueues::Ticket ticket, unsigned vl);

    NetworkState& state_;
    SendQueues queues_;
    std::vector<std::pair<SendQueues::Ticket, unsigned>> new_queues_;  // with their VL; of this tick
};

}  // namespace ibweave::sim
