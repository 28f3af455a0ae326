#include "sim/hosts.h"

namespace ibweave::sim {

Hosts::Hosts(NetworkState& state) : state_(state), queues_(state.scenario) {
    for (std::uint32_t stream = 0; stream < state.scenario.traffic.streams.size(); ++stream)
        await_packet(stream);
}

// A slow stream waits one span of the wheel at a time. That costs less than the overflow queue, and it sets
// the order of the streams within a tick, on which seeded results depend.
void Hosts::await_packet(std::uint32_t stream) {
    const Tick wait = std::max(queues_.due(stream), state_.now()) - state_.now();
    state_.events.after(std::min(wait, state_.events.span())).due_streams.push_back(stream);
}

void Hosts::make_packet(std::uint32_t stream) {
    const std::optional<SendQueues::Ticket> ticket = queues_.produce(stream);
    if (!ticket) return;
    const EndpointId host = queues_.source(*ticket);
    const LinkState& link = state_.links.link(state_.links.injection(host));
    const Vl vl = link.map.vl(ticket->sl);
    if ((link.usable & vl_bit(raw(vl))) == 0) {
        queues_.discard(*ticket);
        state_.tally.note_sent();
        state_.tally.note_loss({host, state_.scenario.lid(queues_.destination(*ticket)), vl, ticket->sl});
        return;
    }
    queues_.prefetch_take(host, raw(vl), 0);
    new_queues_.emplace_back(*ticket, raw(vl));
}

LinkId Hosts::join_turns(SendQueues::Ticket ticket, unsigned vl) {
    const LinkId out = state_.links.injection(queues_.source(ticket));
    queues_.join(ticket, vl);
    state_.links.link(out).waiting |= vl_bit(vl);
    return out;
}

PacketId Hosts::take(LinkState& link, EndpointId host, unsigned vl) {
    const SendQueues::Ticket ticket = queues_.take(host, vl);
    if (queues_.empty(host, vl)) link.waiting &= ~vl_bit(vl);
    state_.tally.note_sent();
    return state_.packets.add({.stream = ticket.stream,
                               .left_host = state_.now(),
                               .destination = state_.scenario.lid(queues_.destination(ticket)),
                               .sl = ticket.sl});
}

void Hosts::receive(PacketId id, const LinkState& link) {
    const Packet& packet = state_.packets[id];
    state_.tally.note_delivery(packet.stream, packet.left_host,
                               state_.now() + link.packet_ticks + state_.cable_delay);
    queues_.note_delivery(packet.stream);
    state_.packets.remove(id);
}

}  // namespace ibweave::sim
