#include "sim/hosts/adapters.h"

#include "sim/cache_hint.h"

namespace ibweave::sim {

Adapters::Adapters(NetworkState& state, Source& source)
    : state_(state), source_(source), first_turns_(state.scenario.fabric.endpoints().size(), kNone) {
    std::uint32_t count = 0;
    for (const Stream& stream : state.scenario.traffic.streams) {
        if (first_turns_[stream.source] != kNone) continue;
        first_turns_[stream.source] = count;
        count += state.links.twin_of(std::bit_width(state.scenario.vls_in_use()));
    }
    turns_.resize(count);
}

Packet Adapters::packet_for(Ticket ticket, EndpointId host) const {
    return {.stream = ticket.stream,
            .left_host = static_cast<std::uint32_t>(state_.now()),
            .flow = {state_.scenario.lid(host), ticket.destination},
            .bytes = static_cast<std::uint16_t>(state_.scenario.options.packet_bytes),
            .sl = ticket.sl};
}

LinkId Adapters::admit(Ticket ticket) {
    const EndpointId host = sender_of(ticket);
    const LinkId out = state_.links.injection(host);
    const Vl vl = state_.links.link(out).map.vl(ticket.sl);
    if ((state_.links.link(out).usable & vl_bit(raw(vl))) != 0)
        return join_turns(ticket, host, state_.now(), state_.now());
    for (bool has_more = true; has_more;) {
        Packet packet = packet_for(ticket, host);
        has_more = source_.take(ticket, packet);
        state_.tally.note_sent(packet);
        state_.tally.note_loss(packet, {vl});
    }
    return kNone;
}

LinkId Adapters::end_rest() {
    const Resting rested = resting_.top();
    resting_.pop();
    return join_turns(rested.ticket, sender_of(rested.ticket), state_.now(), rested.since);
}

inline LinkId Adapters::join_turns(Ticket ticket, EndpointId host, Tick link_free_at, Tick waiting_since) {
    const LinkId out = state_.links.injection(host);
    LinkState& link = state_.links.link(out);
    if (const CongestionControl* control = state_.control) {
        const Tick earliest =
            control->earliest_injection({state_.scenario.lid(host), ticket.destination}, ticket.sl);
        if (earliest > link_free_at) {
            resting_.push({earliest, waiting_since, ticket});
            return kNone;
        }
    }
    const unsigned vl = state_.vl_or_twin(out, raw(link.map.vl(ticket.sl)), ticket.destination);
    turns_[first_turns_[host] + vl].next_round.push_back(ticket);
    link.waiting |= vl_bit(vl);
    return out;
}

PacketId Adapters::take(LinkState& link, EndpointId host, unsigned vl) {
    auto& [this_round, next_round] = turns_[first_turns_[host] + vl];
    if (this_round.empty()) {
        this_round.swap(next_round);
        for (std::size_t left = this_round.size(); left > 1; --left)
            std::swap(this_round[left - 1], this_round[state_.host_random.below(left)]);
    }
    const Ticket ticket = this_round.back();
    this_round.pop_back();

    const PacketId id = state_.packets.add(packet_for(ticket, host));
    Packet& packet = state_.packets[id];
    const bool has_more = source_.take(ticket, packet);
    if (state_.control != nullptr) {
        const Tick wire = state_.links.wire_ticks(link, packet.bytes);
        state_.control->note_injection(packet, wire);
        if (has_more) join_turns(ticket, host, state_.now() + wire, state_.now());
    } else if (has_more) {
        next_round.push_back(ticket);
    }
    link.waiting ^= VlSet{this_round.empty() && next_round.empty()} << vl;
    state_.tally.note_sent(packet);
    return id;
}

void Adapters::receive(PacketId id, Tick delay) {
    const Packet& packet = state_.packets[id];
    state_.tally.note_delivery(packet, state_.now() + delay);
    source_.note_delivery(packet, state_.now() + delay);
    if (state_.control != nullptr) state_.control->note_delivery(packet, delay);
    state_.remove(id);
}

void Adapters::prefetch_joins() const {
    const auto turns_of = [&](Ticket ticket) -> const Turns& {
        const LinkState& link = state_.links.link(state_.links.injection(sender_of(ticket)));
        const unsigned vl = raw(link.map.vl(ticket.sl));
        return turns_[first_turns_[sender_of(ticket)] + ((link.usable & vl_bit(vl)) != 0 ? vl : 0)];
    };
    for (const Ticket ticket : ready_) prefetch(state_.links.link(state_.links.injection(sender_of(ticket))));
    for (const Ticket ticket : ready_) {
        prefetch(turns_of(ticket));
        if (state_.control != nullptr)
            state_.control->prefetch_sender({state_.scenario.lid(sender_of(ticket)), ticket.destination});
    }
    for (const Ticket ticket : ready_) {
        const std::vector<Ticket>& later = turns_of(ticket).next_round;
        __builtin_prefetch(later.data() + later.size());
    }
}

void Adapters::warm(const std::vector<ChannelVlId>& departures) const {
    const auto host_of = [&](ChannelVlId id) { return state_.links.sending_host(state_.links.link_of(id)); };
    const auto turns_of = [&](ChannelVlId id) -> const Turns& {
        return turns_[first_turns_[host_of(id)] + state_.links.vl_of(id)];
    };
    const auto ticket_of = [&](ChannelVlId id) -> const Ticket& {
        const Turns& waiting = turns_of(id);
        return (waiting.this_round.empty() ? waiting.next_round : waiting.this_round).back();
    };
    for (const ChannelVlId id : departures) prefetch(turns_of(id));
    for (const ChannelVlId id : departures) prefetch(ticket_of(id));
    for (const ChannelVlId id : departures) {
        source_.prefetch_take(ticket_of(id));
        if (state_.control != nullptr)
            state_.control->prefetch_sender({state_.scenario.lid(host_of(id)), ticket_of(id).destination});
    }
}

}  // namespace ibweave::sim
