#include "sim/switches.h"

namespace ibweave::sim {

void Switches::receive(PacketId id, ChannelVlId into) {
    ChannelVlState& fifo = links_.channel_vl(into);
    ++packets_[id].hops;
    packets_[id].routable = state_.now() + state_.hop_delay;
    packets_.push(fifo, id);
    if (!std::exchange(fifo.engaged, true)) wake_at(packets_[id].routable, into);
}

LinkId Switches::route_head(ChannelVlId from) {
    ChannelVlState& fifo = links_.channel_vl(from);
    const LinkState& in = links_.link(links_.link_of(from));
    while (fifo.first_packet != kNone) {
        const Packet& packet = packets_[fifo.first_packet];
        Tick start = packet.routable;
        if (start <= state_.now()) {
            const ChannelVlId to = next_vl(packet, in);
            if (to == kNone) {
                packets_.remove(packets_.pop(fifo));
                credits_.send_back(from);
                continue;
            }
            // A faster output must not run out of bytes that have yet to arrive.
            const Tick out_ticks = links_.link(links_.link_of(to)).packet_ticks;
            start += std::max(in.packet_ticks, out_ticks) - out_ticks;
            if (start <= state_.now()) {
                links_.add_waiter(from, to);
                return links_.link_of(to);
            }
        }
        wake_at(start, from);
        return kNone;
    }
    fifo.engaged = false;
    return kNone;
}

PacketId Switches::take(LinkState& link, ChannelVlId out) {
    link.sending_from = links_.take_waiter(out);
    return packets_.pop(links_.channel_vl(link.sending_from));
}

// kNone, with the loss noted, if the switch discards the packet.
ChannelVlId Switches::next_vl(const Packet& packet, const LinkState& in) {
    const Scenario& scenario = state_.scenario;
    const Port port = scenario.tables.unicast.port(in.to, packet.destination);
    const auto lose = [&](std::optional<Vl> dead_vl = {}, ChannelId out = kNone) {
        const EndpointId source = scenario.traffic.streams[packet.stream].source;
        state_.tally.note_loss({source, packet.destination, dead_vl, packet.sl, out});
        return kNone;
    };
    if (raw(port) > in.to_port_count || packet.hops >= kMaxHops) return lose();
    const ChannelId out(in.to_first_link + raw(port));
    const LinkState& link = links_.link(out);
    if (link.to == kNone && link.to_endpoint != scenario.fabric.endpoint_of(packet.destination))
        return lose();
    const Vl vl =
        (link.map_depends_on_input ? scenario.tables.sl2vl.turn(in.to_port, out) : link.map).vl(packet.sl);
    if ((link.usable & vl_bit(raw(vl))) == 0) return lose(vl, out);
    return links_.vl_id(out, raw(vl));
}

void Switches::wake_at(Tick time, ChannelVlId fifo) {
    state_.events.after(time - state_.now()).routable_vls.push_back(fifo);
}

}  // namespace ibweave::sim
