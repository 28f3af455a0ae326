// Switches queue packets at their inputs, in one FIFO per VL, and forward them cut-through. The first packet
// of a FIFO asks for one VL of one output. An idle output picks among the VLs that have both a request and a
// credit, and serves that VL's requests in turn. The credit goes back when the packet has left the next FIFO.
#include "sim/simulate.h"

#include "sim/packet_pool.h"
#include "sim/prefetcher.h"
#include "sim/send_queues.h"
#include "sim/tally.h"

namespace ibweave::sim {
namespace {

// How often to look for a deadlock and to report progress.
constexpr Tick kCheckInterval = 100 * Scenario::kTicksPerPacket;

class Network {
public:
    explicit Network(const Scenario& scenario)
        : scenario_(scenario),
          fabric_(scenario.fabric),
          tables_(scenario.tables),
          cable_delay_(scenario.ticks(scenario.options.cable_delay_ns)),
          hop_delay_(cable_delay_ + scenario.ticks(scenario.options.switch_delay_ns)),
          links_(scenario),
          queues_(scenario),
          tally_(scenario),
          events_(hop_delay_ + links_.slowest_packet_ticks()) {
        for (std::uint32_t stream = 0; stream < scenario.traffic.streams.size(); ++stream)
            await_packet(stream);
    }

    SimResult run(const SimProgress& progress) {
        run_until(scenario_.warmup_end(), progress);
        links_.restart_counters(now());
        run_until(scenario_.end(), progress);

        SimResult result = tally_.result();
        result.load = scenario_.options.load;
        result.vl_count = std::popcount(scenario_.vls_in_use());
        result.warmup_us = scenario_.microseconds(scenario_.warmup_end());
        result.duration_us = scenario_.microseconds(scenario_.measured_ticks());
        result.blocked_ports = links_.blocked_ports(now(), scenario_.measured_ticks());
        result.packets.in_flight = packets_.count();
        result.deadlock = deadlock_;
        return result;
    }

private:
    Tick now() const { return events_.now(); }

    // The run goes on after a deadlock, to show how much of the traffic it stops.
    void run_until(Tick end, const SimProgress& progress) {
        while (now() < end) {
            for (const Tick check = std::min(now() + kCheckInterval, end); now() < check;) run_tick();
            if (CreditLoop cycle = deadlock_ ? CreditLoop{} : links_.find_deadlock(); !cycle.empty()) {
                deadlock_ = {scenario_.microseconds(now()), std::move(cycle)};
            }
            if (progress) progress(static_cast<double>(now()) / scenario_.end());
        }
    }

    void run_tick() {
        const Events& events = events_.current();
        if (events.idle_links.size() >= Prefetcher::kFewestWorthIt) prefetcher_.warm(events);
        for (const ChannelVlId channel_vl : events.credited_vls) take_credit(channel_vl);
        for (const ChannelVlId channel_vl : events.routable_vls) route_head(channel_vl);
        for (const std::uint32_t stream : events.due_streams) {
            if (queues_.due(stream) <= now()) produce(stream);
            await_packet(stream);
        }
        for (const auto& [ticket, vl] : new_queues_) queues_.prefetch_join(ticket, vl);
        for (const auto& [ticket, vl] : new_queues_) join_turns(ticket, vl);
        new_queues_.clear();
        for (const LinkId link : events.idle_links) finish_sending(link);
        events_.advance();
    }

    // A wait longer than the wheel ends early, and is then taken up again.
    void await_packet(std::uint32_t stream) {
        events_.after(std::max(queues_.due(stream), now()) - now()).due_streams.push_back(stream);
    }

    void produce(std::uint32_t stream) {
        const std::optional<SendQueues::Ticket> ticket = queues_.produce(stream);
        if (!ticket) return;
        const EndpointId host = queues_.source(*ticket);
        const LinkId out = links_.injection(host);
        const Vl vl = links_.link(out).map.vl(ticket->sl);
        if ((links_.link(out).usable & vl_bit(raw(vl))) == 0) {
            queues_.discard(*ticket);
            tally_.note_sent();
            tally_.note_loss({host, scenario_.lid(queues_.destination(*ticket)), vl, ticket->sl});
            return;
        }
        queues_.prefetch_take(host, raw(vl), 0);
        new_queues_.emplace_back(*ticket, raw(vl));
    }

    void join_turns(SendQueues::Ticket ticket, unsigned vl) {
        const LinkId out = links_.injection(queues_.source(ticket));
        queues_.join(ticket, vl);
        links_.link(out).waiting |= vl_bit(vl);
        try_to_send(out);
    }

    // Has the first packet of a FIFO ask for its output, once it is there.
    void route_head(ChannelVlId from) {
        ChannelVlState& fifo = links_.channel_vl(from);
        const LinkState& in = links_.link(links_.link_of(from));
        while (fifo.first_packet != kNone) {
            const Packet& packet = packets_[fifo.first_packet];
            if (packet.routable > now()) return wake_at(packet.routable, from);
            if (const ChannelVlId to = next_vl(packet, in); to != kNone) {
                // A faster output must not run out of bytes that have yet to arrive.
                const Tick out_ticks = links_.link(links_.link_of(to)).packet_ticks;
                const Tick start = packet.routable + std::max(in.packet_ticks, out_ticks) - out_ticks;
                return start > now() ? wake_at(start, from) : request(from, to);
            }
            packets_.remove(packets_.pop(fifo));
            free_place(from);
        }
        fifo.engaged = false;
    }

    void wake_at(Tick time, ChannelVlId channel_vl) {
        events_.after(time - now()).routable_vls.push_back(channel_vl);
    }

    // kNone, with the loss noted, if the switch discards the packet.
    ChannelVlId next_vl(const Packet& packet, const LinkState& in) {
        const Port port = tables_.unicast.port(in.to, packet.destination);
        const auto lose = [&](std::optional<Vl> dead_vl = {}, ChannelId out = kNone) {
            const EndpointId source = scenario_.traffic.streams[packet.stream].source;
            tally_.note_loss({source, packet.destination, dead_vl, packet.sl, out});
            return kNone;
        };
        if (raw(port) > in.to_port_count || packet.hops >= kMaxHops) return lose();
        const ChannelId out(in.to_first_link + raw(port));
        const LinkState& link = links_.link(out);
        if (link.to == kNone && link.to_endpoint != fabric_.endpoint_of(packet.destination)) return lose();
        const Vl vl =
            (link.map_depends_on_input ? tables_.sl2vl.turn(in.to_port, out) : link.map).vl(packet.sl);
        if ((link.usable & vl_bit(raw(vl))) == 0) return lose(vl, out);
        return links_.vl_id(out, raw(vl));
    }

    void request(ChannelVlId from, ChannelVlId to) {
        links_.add_waiter(from, to);
        try_to_send(links_.link_of(to));
    }

    void try_to_send(LinkId id) {
        LinkState& link = links_.link(id);
        if (!link.busy && link.waiting != 0) send_or_block(id, link);
    }

    void send_or_block(LinkId id, LinkState& link) {
        const VlSet ready = link.waiting & link.credited;
        if (ready == 0) {
            if (!std::exchange(link.blocked, true)) link.blocked_since = now();
            return;
        }
        if (std::exchange(link.blocked, false)) link.blocked_ticks += now() - link.blocked_since;
        link.busy = true;
        ++link.packets_sent;
        tally_.note_hop();
        events_.after(link.packet_ticks).idle_links.push_back(id);

        const unsigned vl = links_.pick_vl(link, ready);
        const ChannelVlId channel_vl = links_.vl_id(id, vl);
        const EndpointId host = links_.sending_host(id);
        const PacketId packet =
            host != kNone ? take_from_host(link, host, vl) : take_from_waiter(link, channel_vl);
        if (link.to == kNone) return deliver(packet, link);
        enter_fifo(packet, link, channel_vl);
    }

    PacketId take_from_host(LinkState& link, EndpointId host, unsigned vl) {
        const SendQueues::Ticket ticket = queues_.take(host, vl);
        if (queues_.empty(host, vl)) link.waiting &= ~vl_bit(vl);
        tally_.note_sent();
        return packets_.add({.stream = ticket.stream,
                             .left_host = now(),
                             .destination = scenario_.lid(queues_.destination(ticket)),
                             .sl = ticket.sl});
    }

    PacketId take_from_waiter(LinkState& link, ChannelVlId channel_vl) {
        link.sending_from = links_.take_waiter(channel_vl);
        return packets_.pop(links_.channel_vl(link.sending_from));
    }

    void deliver(PacketId id, const LinkState& link) {
        const Packet& packet = packets_[id];
        tally_.note_delivery(packet.stream, packet.left_host, now() + link.packet_ticks + cable_delay_);
        queues_.note_delivery(packet.stream);
        packets_.remove(id);
    }

    void enter_fifo(PacketId id, LinkState& link, ChannelVlId channel_vl) {
        ChannelVlState& fifo = links_.channel_vl(channel_vl);
        link.credited ^= VlSet{--fifo.credits == 0} << links_.vl_of(channel_vl);
        ++fifo.held;
        ++packets_[id].hops;
        packets_[id].routable = now() + hop_delay_;
        packets_.push(fifo, id);
        if (!std::exchange(fifo.engaged, true)) wake_at(packets_[id].routable, channel_vl);
    }

    // The FIFO's next packet asks before the link picks, or one FIFO could never use its VL's whole weight.
    void finish_sending(LinkId id) {
        LinkState& link = links_.link(id);
        if (link.sending_from != kNone) {
            free_place(link.sending_from);
            route_head(link.sending_from);
        }
        link.busy = false;
        try_to_send(id);
    }

    void free_place(ChannelVlId channel_vl) {
        ChannelVlState& fifo = links_.channel_vl(channel_vl);
        --fifo.held;
        // A sender that has a credit cannot need a second within one packet time, so the delay cannot show.
        if (fifo.credits > 0 && cable_delay_ < Scenario::kTicksPerPacket) {
            ++fifo.credits;
        } else {
            events_.after(cable_delay_).credited_vls.push_back(channel_vl);
        }
    }

    void take_credit(ChannelVlId channel_vl) {
        LinkState& link = links_.link(links_.link_of(channel_vl));
        ++links_.channel_vl(channel_vl).credits;
        link.credited |= vl_bit(links_.vl_of(channel_vl));
        if (link.blocked) try_to_send(links_.link_of(channel_vl));
    }

    const Scenario& scenario_;
    const Fabric& fabric_;
    const Tables& tables_;
    Tick cable_delay_;
    Tick hop_delay_;
    Links links_;
    SendQueues queues_;
    Tally tally_;
    EventWheel events_;
    PacketPool packets_;
    Prefetcher prefetcher_{tables_.unicast, links_, packets_, queues_};
    std::vector<std::pair<SendQueues::Ticket, unsigned>> new_queues_;  // with their VL; of this tick
    std::optional<Deadlock> deadlock_;
};

}  // namespace

SimResult simulate(const Fabric& fabric, const Tables& tables, const Traffic& traffic,
                   const SimOptions& options, const SimProgress& progress) {
    const Scenario scenario(fabric, tables, traffic, options);
    return Network(scenario).run(progress);
}

}  // namespace ibweave::sim
