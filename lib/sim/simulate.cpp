// The clock and the links between hosts and switches. An idle link picks among the VLs that have both a
// packet waiting and a credit.
#include "sim/simulate.h"

#include "sim/hosts.h"
#include "sim/prefetcher.h"
#include "sim/switches.h"

namespace ibweave::sim {
namespace {

// How often to look for a deadlock and to report progress.
constexpr Tick kCheckInterval = 100 * Scenario::kTicksPerPacket;

class Network {
public:
    explicit Network(const Scenario& scenario) : scenario_(scenario), state_(scenario) {}

    SimResult run(const SimProgress& progress) {
        run_until(scenario_.warmup_end(), progress);
        links_.restart_counters(now());
        run_until(scenario_.end(), progress);

        SimResult result = state_.tally.result();
        result.load = scenario_.options.load;
        result.vl_count = std::popcount(scenario_.vls_in_use());
        result.warmup_us = scenario_.microseconds(scenario_.warmup_end());
        result.duration_us = scenario_.microseconds(scenario_.measured_ticks());
        result.blocked_ports = links_.blocked_ports(now(), scenario_.measured_ticks());
        result.packets.in_flight = state_.packets.count();
        result.deadlock = deadlock_;
        return result;
    }

private:
    Tick now() const { return state_.now(); }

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
        const Events& events = state_.events.current();
        if (events.idle_links.size() >= Prefetcher::kFewestWorthIt) prefetcher_.warm(events);
        for (const ChannelVlId id : events.credited_vls) {
            if (credits_.receive(id)) try_to_send(links_.link_of(id));
        }
        for (const ChannelVlId id : events.routable_vls) route_head(id);
        hosts_.produce(events.due_streams, [&](LinkId id) { try_to_send(id); });
        for (const LinkId id : events.idle_links) finish_sending(id);
        state_.events.advance();
    }

    void route_head(ChannelVlId fifo) {
        if (const LinkId wanted = switches_.route_head(fifo); wanted != kNone) try_to_send(wanted);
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
        state_.tally.note_hop();
        state_.events.after(link.packet_ticks).idle_links.push_back(id);

        const unsigned vl = links_.pick_vl(link, ready);
        const ChannelVlId out = links_.vl_id(id, vl);
        const EndpointId host = links_.sending_host(id);
        const PacketId packet = host != kNone ? hosts_.take(link, host, vl) : switches_.take(link, out);
        if (link.to == kNone) return hosts_.receive(packet, link);
        credits_.spend(link, out);
        switches_.receive(packet, out);
    }

    // The FIFO's next packet asks before the link picks, or one FIFO could never use its VL's whole weight.
    void finish_sending(LinkId id) {
        LinkState& link = links_.link(id);
        if (link.sending_from != kNone) {
            credits_.send_back(link.sending_from);
            route_head(link.sending_from);
        }
        link.busy = false;
        try_to_send(id);
    }

    const Scenario& scenario_;
    NetworkState state_;
    Links& links_ = state_.links;
    Credits credits_{state_};
    Hosts hosts_{state_};
    Switches switches_{state_, credits_};
    Prefetcher prefetcher_{scenario_.tables.unicast, links_, state_.packets, hosts_.queues()};
    std::optional<Deadlock> deadlock_;
};

}  // namespace

SimResult simulate(const Fabric& fabric, const Tables& tables, const Traffic& traffic,
                   const SimOptions& options, const SimProgress& progress) {
    const Scenario scenario(fabric, tables, traffic, options);
    return Network(scenario).run(progress);
}

}  // namespace ibweave::sim
