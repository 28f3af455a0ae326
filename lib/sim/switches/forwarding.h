// What every model of a switch does with a packet's header.
#pragma once

#include "sim/switches/adaptive_choice.h"

namespace ibweave::sim {

class Forwarding {
public:
    explicit Forwarding(NetworkState& state)
        : state_(state), links_(state.links), tables_(state.scenario.tables.unicast) {
        if (state.scenario.options.adaptive != nullptr) choice_ = make_adaptive_choice(state);
    }

    // Of the switch that holds the packet.
    const Port& entry(const Packet& packet) const {
        return tables_.toward(packet.flow.destination)[links_.link(links_.link_of(packet.held_in)).to];
    }

    // kNone, with the loss noted, if the switch discards the packet.
    [[gnu::always_inline]] ChannelVlId next_vl(const Packet& packet, const LinkState& in) {
        const Lid to = packet.flow.destination;
        Port port = tables_.port(in.to, to);
        if (choice_) port = choice_->choose(packet, in, port);
        const LinkId out = packet.hops < kMaxHops ? links_.output(in, port, to) : kNone;
        if (out == kNone) return lose(packet, {});
        const Vl vl = links_.vl_after_turn(in, out, packet.sl);
        if ((links_.link(out).usable & vl_bit(raw(vl))) == 0) return lose(packet, {vl, ChannelId(out)});
        return links_.vl_id(out, state_.vl_or_twin(out, raw(vl), to));
    }

    // A faster output must not run out of bytes that have yet to arrive.
    Tick lead_ticks(const Packet& packet, const LinkState& in, ChannelVlId to) const {
        const LinkState& out = links_.link(links_.link_of(to));
        if (in.packet_ticks <= out.packet_ticks) return 0;
        return links_.wire_ticks(in, packet.bytes) - links_.wire_ticks(out, packet.bytes);
    }

    // `packets` of the input's queue, this one first, start or cease to wait for `out`.
    void note_request(const Packet& packet, ChannelVlId out, unsigned packets) {
        links_.note_queued(out, packets, packet.flow.key(), state_.now());
        if (state_.control != nullptr) state_.control->note_request(packet, out);
    }
    void note_grant(Packet& packet, ChannelVlId out, unsigned packets) {
        if (state_.control != nullptr) state_.control->note_forwarding(packet, out);
        links_.note_served(out, packets);
    }

private:
    [[gnu::cold]] ChannelVlId lose(const Packet& packet, const Loss& loss) {
        state_.tally.note_loss(packet, loss);
        return kNone;
    }

    NetworkState& state_;
    Links& links_;
    const ForwardingTables& tables_;
    std::unique_ptr<PortChoice> choice_;
};

}  // namespace ibweave::sim
