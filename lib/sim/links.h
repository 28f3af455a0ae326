// The state of every link direction in a run, and what can be read off it.
#pragma once

#include <utility>
#include <vector>

#include "sim/quick_random.h"
#include "sim/scenario.h"

namespace ibweave::sim {

// A switch's sending ports have their ChannelId; those of the adapters follow, by EndpointId.
using LinkId = std::uint32_t;
using ChannelVlId = std::uint32_t;

// One direction of a cable, with copies of what forwarding needs, in one cache line.
struct alignas(64) LinkState {
    Tick packet_ticks = 0;
    SwitchId to = kNone;  // kNone: an adapter, which takes packets as fast as they come
    EndpointId to_endpoint = kNone;
    LinkId to_first_link = 0;
    std::uint8_t to_port_count = 0;
    Port to_port{};
    bool map_depends_on_input = false;
    std::uint8_t last_vl = 0;
    bool busy = false;
    bool blocked = false;
    VlSet usable = 0;  // the cable has the VL, and arbitration serves it
    VlSet waiting = 0;
    VlSet credited = 0;
    std::uint16_t vl_capacity = 0;  // in packets
    ChannelVlId sending_from = kNone;
    std::uint32_t arbiter = kNone;  // kNone: the VLs take turns
    Tick blocked_since = 0;
    Tick blocked_ticks = 0;
    std::uint32_t packets_sent = 0;
    Sl2VlMap map{};
};

// One VL of a link: the FIFO at its far end, and the FIFOs at its near end whose first packet wants it.
struct alignas(32) ChannelVlState {
    std::uint32_t first_packet = kNone;
    std::uint32_t last_packet = kNone;
    ChannelVlId this_round = kNone;  // each round is a list through next_waiter
    ChannelVlId next_round = kNone;
    ChannelVlId next_waiter = kNone;
    ChannelVlId waits_for = kNone;
    std::uint16_t credits = 0;
    std::uint16_t held = 0;  // packets that have, or are on their way to, a place in the FIFO
    bool engaged = false;    // the first packet is arriving, waiting or leaving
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

    unsigned pick_vl(LinkState& of, VlSet ready) {
        if (of.arbiter != kNone) return arbiters_[of.arbiter].pick(ready);
        return of.last_vl = next_vl_after(ready, of.last_vl);
    }

    // A channel VL serves each of its waiters once in a round. Chance has a say in their order, because a
    // strict rotation can lock into a rhythm that never fills a credit loop, and hardware keeps no such
    // rhythm.
    void add_waiter(ChannelVlId waiter, ChannelVlId wanted) {
        ChannelVlId& first = channel_vls_[wanted].next_round;
        ChannelVlId* place = &first;
        if (first != kNone && random_.below(4) == 0) place = &channel_vls_[first].next_waiter;
        channel_vls_[waiter].next_waiter = std::exchange(*place, waiter);
        channel_vls_[waiter].waits_for = wanted;
        links_[link_of(wanted)].waiting |= vl_bit(vl_of(wanted));
    }
    ChannelVlId take_waiter(ChannelVlId wanted) {
        ChannelVlState& state = channel_vls_[wanted];
        const bool round_is_over = state.this_round == kNone;
        const ChannelVlId waiter = round_is_over ? state.next_round : state.this_round;
        const ChannelVlId later = round_is_over ? kNone : state.next_round;
        const ChannelVlId next = channel_vls_[waiter].next_waiter;
        state.this_round = next;
        state.next_round = later;
        channel_vls_[waiter].waits_for = kNone;
        links_[link_of(wanted)].waiting ^= VlSet{(next & later) == kNone} << vl_of(wanted);
        return waiter;
    }

    Tick slowest_packet_ticks() const;
    // A cycle of full FIFOs, each waiting for the next: none of them can ever move again.
    CreditLoop find_deadlock() const;
    void restart_counters(Tick now);
    // Since restart_counters, `elapsed` ticks before `now`.
    std::vector<BlockedPort> blocked_ports(Tick now, Tick elapsed) const;

private:
    void connect(LinkId id, const Scenario& scenario, const Cable& cable, const PortArbitration* arbitration);

    LinkId channel_count_;
    unsigned vl_bits_;
    std::vector<LinkState> links_;
    std::vector<ChannelVlState> channel_vls_;
    std::vector<VlArbiter> arbiters_;
    QuickRandom random_;
};

}  // namespace ibweave::sim
