// The state of every link direction in a run, and what can be read off it.
#pragma once

#include <utility>
#include <vector>

#include "sim/cache_hint.h"
#include "sim/pool.h"
#include "sim/quick_random.h"
#include "sim/result.h"
#include "sim/scenario.h"

namespace ibweave::sim {

// A switch's sending ports have their ChannelId; those of the adapters follow, by EndpointId.
using LinkId = std::uint32_t;
using ChannelVlId = std::uint32_t;

// One direction of a cable, with copies of what forwarding needs, in one cache line.
struct alignas(64) LinkState {
    std::uint32_t packet_ticks = 0;
    SwitchId to = kNone;  // kNone: an adapter, which takes packets as fast as they come
    EndpointId to_endpoint = kNone;
    LinkId to_first_link = 0;
    std::uint8_t to_port_count = 0;
    Port to_port{};
    bool map_depends_on_input = false;
    std::uint8_t last_vl = 0;
    bool busy = false;
    bool blocked = false;
    bool has_signal = false;
    VlSet usable = 0;  // the cable has the VL, and arbitration serves it
    VlSet waiting = 0;
    VlSet credited = 0;
    std::uint16_t vl_capacity = 0;  // in packets
    ChannelVlId sending_from = kNone;
    std::uint32_t arbiter = kNone;  // kNone: the VLs take turns
    Tick blocked_ticks = 0;         // while it is blocked, less the time
    Tick busy_ticks = 0;
    Sl2VlMap map{};

    Tick blocked_until(Tick now) const { return blocked_ticks + (blocked ? now : 0); }
};

// One VL of a link: the sender's credits, and the buffer at the far end.
struct alignas(32) ChannelVlState {
    std::uint16_t credits = 0;
    std::uint16_t held = 0;  // packets that have, or are on their way to, a place in the buffer

    // Of FIFO switches, which keep it here to share the cache line.
    PoolQueue fifo;
    ChannelVlId this_round = kNone;  // the FIFOs whose first packet wants this VL, through next_waiter
    ChannelVlId next_round = kNone;
    ChannelVlId next_waiter = kNone;
    ChannelVlId waits_for = kNone;
    bool engaged = false;  // the first packet is arriving, waiting or leaving
};

// What a switch knows of one VL of an output. It is kept only if the scenario watches queues.
struct alignas(32) OutputWatch {
    Tick stalled_until = 0;    // it has lately had to wait for the far end
    Tick shared_until = 0;     // more than one flow has lately asked for it
    std::uint32_t queued = 0;  // packets, summed over the inputs
    std::uint32_t last_flow = 0;
};

class Links {
public:
    explicit Links(const Scenario& scenario);

    LinkState& link(LinkId id) { return links_[id]; }
    ChannelVlState& channel_vl(ChannelVlId id) { return channel_vls_[id]; }
    const LinkState& link(LinkId id) const { return links_[id]; }
    const ChannelVlState& channel_vl(ChannelVlId id) const { return channel_vls_[id]; }
    ChannelVlId vl_id(LinkId id, unsigned vl) const { return id << vl_bits_ | vl; }
    LinkId link_of(ChannelVlId id) const { return id >> vl_bits_; }
    unsigned vl_of(ChannelVlId id) const { return id & ((1U << vl_bits_) - 1); }
    LinkId injection(EndpointId from) const { return channel_count_ + from; }
    // kNone for a switch's link.
    EndpointId sending_host(LinkId id) const {
        return id < channel_count_ ? kNone : EndpointId(id - channel_count_);
    }

    std::size_t link_count() const { return links_.size(); }
    std::size_t channel_vl_count() const { return channel_vls_.size(); }

    // The link out of that port of the switch that `in` leads to; kNone if it would lose a packet to that
    // LID.
    LinkId output(const LinkState& in, Port port, Lid destination) const {
        if (raw(port) > in.to_port_count) return kNone;
        const LinkId id = in.to_first_link + raw(port);
        const bool is_astray =
            links_[id].to == kNone && links_[id].to_endpoint != scenario_.fabric.endpoint_of(destination);
        return is_astray ? kNone : id;
    }
    Vl vl_after_turn(const LinkState& in, LinkId out, Sl sl) const {
        const LinkState& link = links_[out];
        return (link.map_depends_on_input ? scenario_.tables.sl2vl.turn(in.to_port, ChannelId(out))
                                          : link.map)
            .vl(sl);
    }
    Tick wire_ticks(const LinkState& link, unsigned bytes) const {
        return bytes == packet_bytes_ ? link.packet_ticks
                                      : (link.packet_ticks * bytes - 1) / packet_bytes_ + 1;
    }

    // Gives each VL a twin, which takes half of its buffer at the switches that are marked. Before the run.
    void add_twins(const std::vector<bool>& at_switch);
    unsigned twin_of(unsigned vl) const { return vl + twin_offset_; }
    bool is_twin(ChannelVlId id) const { return twin_offset_ > 0 && vl_of(id) >= twin_offset_; }
    ChannelVl named(ChannelVlId id) const {
        return {ChannelId(link_of(id)), static_cast<Vl>(vl_of(id) - (is_twin(id) ? twin_offset_ : 0))};
    }

    // A VL and its twin share the VL's turns.
    unsigned pick_vl(LinkState& of, VlSet ready) {
        const VlSet own = ready & of.usable, twins = (ready ^ own) >> twin_offset_;
        const unsigned vl = of.arbiter != kNone ? arbiters_[of.arbiter].pick(own | twins)
                                                : of.last_vl = next_vl_after(own | twins, of.last_vl);
        if ((twins & vl_bit(vl)) == 0) return vl;
        return (own & vl_bit(vl)) != 0 && random_.below(2) == 0 ? vl : twin_of(vl);
    }

    bool is_open(ChannelVlId id) const { return (links_[link_of(id)].credited & vl_bit(vl_of(id))) != 0; }
    void grant_credit(ChannelVlId id, Tick now) {
        if (channel_vls_[id].credits++ == 0 && !watches_.empty()) watches_[id].stalled_until = now + kMemory;
        links_[link_of(id)].credited |= vl_bit(vl_of(id));
    }
    void take_credit(LinkState& of, ChannelVlId id) {
        of.credited ^= VlSet{--channel_vls_[id].credits == 0} << vl_of(id);
    }

    std::uint32_t queued(ChannelVlId out) const { return watches_[out].queued; }
    void note_queued(ChannelVlId out, unsigned packets, std::uint32_t flow, Tick now) {
        OutputWatch& watch = watches_[out];
        if (std::exchange(watch.last_flow, flow) != flow && watch.queued > 0)
            watch.shared_until = now + kMemory;
        watch.queued += packets;
    }
    void note_served(ChannelVlId out, unsigned packets) { watches_[out].queued -= packets; }
    // Whether a queue for it is congestion of its own, and not that of a full buffer further on. One flow at
    // line rate keeps whatever queue a burst has left it, which does no harm until it fills the buffer.
    bool is_root(ChannelVlId out, Tick now) const {
        const OutputWatch& watch = watches_[out];
        return is_open(out) && now >= watch.stalled_until &&
               (now < watch.shared_until || 4 * watch.queued > 3U * links_[link_of(out)].vl_capacity);
    }

    void prefetch_vl(ChannelVlId id) const {
        prefetch(channel_vls_[id]);
        prefetch(links_[link_of(id)]);
    }
    void prefetch_watch(ChannelVlId id) const {
        if (!watches_.empty()) prefetch(watches_[id]);
    }
    // The output VL that a packet in that buffer is likely to ask for.
    ChannelVlId likely_next(ChannelVlId buffer, Port entry) const {
        const LinkState& in = links_[link_of(buffer)];
        return vl_id(in.to_first_link + std::min(raw(entry), in.to_port_count), vl_of(buffer));
    }

    Tick slowest_packet_ticks() const;
    void restart_counters(Tick now);
    // Since restart_counters, `elapsed` ticks before `now`.
    std::vector<BlockedPort> blocked_ports(Tick now, Tick elapsed) const;

private:
    // How long "lately" is.
    static constexpr Tick kMemory = 128 * Scenario::kTicksPerPacket;

    void connect(LinkId id, const Cable& cable, const PortArbitration* arbitration);
    void lay_out_buffers(unsigned vl_span);

    const Scenario& scenario_;
    unsigned packet_bytes_;
    LinkId channel_count_;
    unsigned vl_bits_ = 0;
    unsigned twin_offset_ = 0;
    LargeVector<LinkState> links_;
    LargeVector<ChannelVlState> channel_vls_;
    LargeVector<OutputWatch> watches_;
    std::vector<VlArbiter> arbiters_;
    QuickRandom random_;
};

}  // namespace ibweave::sim
