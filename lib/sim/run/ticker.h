// The links between hosts and switches. An idle link sends a signal if one waits, and otherwise picks among
// the VLs that have both a packet and a credit.
#pragma once

#include "sim/run/prefetcher.h"

namespace ibweave::sim {

template <class SwitchModel, class FlowModel>
class Ticker {
public:
    Ticker(NetworkState& state, SwitchModel& switches, FlowModel& flow_control, Adapters& adapters,
           Prefetcher& prefetcher)
        : state_(state),
          links_(state.links),
          switches_(switches),
          flow_control_(flow_control),
          adapters_(adapters),
          prefetcher_(prefetcher) {}

    void run_tick() {
        const Events& events = state_.events.current();
        if (events.idle_links.size() >= Prefetcher::kFewestWorthIt) prefetcher_.warm(events);
        for (const ChannelVlId id : events.credited_vls) {
            links_.grant_credit(id, now());
            if (links_.link(links_.link_of(id)).blocked) try_to_send(links_.link_of(id));
        }
        for (const std::uint32_t id : events.signals) try_to_send(state_.signals.advance(id));
        for (const std::uint32_t token : events.switch_wakes) try_to_send(switches_.wake(token));
        adapters_.wake(events, [&](LinkId id) { try_to_send(id); });
        for (const LinkId id : events.idle_links) finish_sending(id);
        state_.events.advance();
    }

private:
    Tick now() const { return state_.now(); }

    void try_to_send(LinkId id) {
        if (id == kNone) return;
        LinkState& link = links_.link(id);
        if (!link.busy && (link.waiting != 0 || link.has_signal)) send_or_block(id, link);
    }

    void send_or_block(LinkId id, LinkState& link) {
        const VlSet ready = link.waiting & link.credited;
        if (ready == 0 && !link.has_signal) {
            if (!std::exchange(link.blocked, true)) link.blocked_ticks -= now();
            return;
        }
        if (std::exchange(link.blocked, false)) link.blocked_ticks += now();
        link.busy = true;
        link.sending_from = kNone;
        const Tick wire = link.has_signal ? state_.signals.transmit(id) : send_packet(id, link, ready);
        link.busy_ticks += wire;
        state_.events.after(wire).idle_links.push_back(id);
    }

    Tick send_packet(LinkId id, LinkState& link, VlSet ready) {
        const unsigned vl = links_.pick_vl(link, ready);
        const ChannelVlId out = links_.vl_id(id, vl);
        const EndpointId host = links_.sending_host(id);
        const PacketId taken = host != kNone ? adapters_.take(link, host, vl) : switches_.take(link, out);
        Packet& packet = state_.packets[taken];
        const Tick wire = links_.wire_ticks(link, packet.bytes);
        link.sending_from = std::exchange(packet.held_in, out);
        ++packet.hops;
        state_.tally.note_hop();
        if (link.to == kNone) {
            adapters_.receive(taken, wire + state_.scenario.cable_delay);
        } else {
            ++links_.channel_vl(out).held;
            flow_control_.note_entry(link, out);
            switches_.receive(taken);
        }
        return wire;
    }

    // A FIFO's next packet asks before the link picks, or one FIFO could never use its VL's whole weight.
    void finish_sending(LinkId id) {
        LinkState& link = links_.link(id);
        if (link.sending_from != kNone) {
            state_.vacate(link.sending_from, flow_control_);
            try_to_send(switches_.note_exit(link.sending_from));
        }
        link.busy = false;
        try_to_send(id);
    }

    NetworkState& state_;
    Links& links_;
    SwitchModel& switches_;
    FlowModel& flow_control_;
    Adapters& adapters_;
    Prefetcher& prefetcher_;
};

}  // namespace ibweave::sim
