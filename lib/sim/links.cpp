#include "sim/links.h"

#include <algorithm>

#include "base/error.h"

namespace ibweave::sim {
namespace {

const PortArbitration* known_arbitration(const std::vector<PortArbitration>& by_port, std::size_t index) {
    if (index >= by_port.size() || (by_port[index].high.empty() && by_port[index].low.empty()))
        return nullptr;
    return &by_port[index];
}

void aim(LinkState& link, const Fabric& fabric, SwitchId to, Port port) {
    link.to = to;
    link.to_port = port;
    link.to_first_link = fabric.switches()[to].first_channel;
    link.to_port_count = fabric.switches()[to].port_count;
}

void copy_sl2vl_map(LinkState& link, const Scenario& scenario, ChannelId out) {
    const Channel& channel = scenario.fabric.channels()[out];
    link.map = scenario.tables.sl2vl.turn(channel.port, out);
    for (const Channel& in : scenario.fabric.ports(channel.from)) {
        if (in.cable != kNone && scenario.tables.sl2vl.turn(in.port, out) != link.map)
            link.map_depends_on_input = true;
    }
}

}  // namespace

Links::Links(const Scenario& scenario)
    : scenario_(scenario),
      packet_bytes_(scenario.options.packet_bytes),
      channel_count_(scenario.fabric.channels().size()),
      links_(channel_count_ + scenario.fabric.endpoints().size()),
      random_(scenario.options.seed + 1) {
    const ArbitrationTables& arbitration = scenario.tables.arbitration;
    for (ChannelId id{0}; id < channel_count_; ++id) {
        const Channel& channel = scenario.fabric.channels()[id];
        if (channel.cable == kNone) continue;
        const Cable& cable = scenario.fabric.cable_of(id);
        links_[id].to_endpoint = channel.endpoint;
        if (channel.joins_switches()) aim(links_[id], scenario.fabric, channel.to, channel.peer_port);
        copy_sl2vl_map(links_[id], scenario, id);
        connect(id, cable, known_arbitration(arbitration.by_channel, id));
        if (channel.endpoint == kNone) continue;
        const LinkId back = injection(channel.endpoint);
        aim(links_[back], scenario.fabric, channel.from, channel.port);
        links_[back].map = scenario.tables.sl2vl.injection(channel.endpoint);
        connect(back, cable, known_arbitration(arbitration.by_endpoint, channel.endpoint));
    }
    lay_out_buffers(std::bit_width(scenario.vls_in_use()));
}

void Links::lay_out_buffers(unsigned vl_span) {
    vl_bits_ = std::bit_width(vl_span - 1);
    channel_vls_.assign(links_.size() << vl_bits_, {});
    watches_.resize(scenario_.watches_queues() ? channel_vls_.size() : 0);
    for (ChannelVlId id = 0; id < channel_vls_.size(); ++id)
        channel_vls_[id].credits = links_[link_of(id)].vl_capacity;
}

void Links::add_twins(const std::vector<bool>& at_switch) {
    constexpr unsigned kMostVls = 8;
    twin_offset_ = std::bit_width(scenario_.vls_in_use());
    if (twin_offset_ > kMostVls)
        throw Error(
            "isolation needs a twin of each VL, and so can serve only VLs 0 to 7; route with --lane-vls 0-7");
    for (LinkState& state : links_) {
        if (state.to == kNone || !at_switch[state.to]) continue;
        if ((state.vl_capacity /= 2) == 0)
            throw Error("isolation needs room for two packets on each VL; make the buffer larger");
        state.credited |= state.credited << twin_offset_;
    }
    lay_out_buffers(2 * twin_offset_);
}

void Links::connect(LinkId id, const Cable& cable, const PortArbitration* arbitration) {
    const SimOptions& options = scenario_.options;
    LinkState& state = links_[id];
    state.packet_ticks = scenario_.packet_ticks(cable);
    state.usable = state.credited = scenario_.vls_in_use() & (vl_bit(cable.vls) - 1);
    state.vl_capacity =
        options.buffer_bytes / options.packet_bytes / std::max(std::popcount(state.usable), 1);
    // A port with one VL has nothing to arbitrate, and ignores its tables.
    if (arbitration != nullptr && cable.vls > 1) {
        VlArbiter arbiter(*arbitration, options.packet_bytes);
        state.usable &= arbiter.served();
        if (arbiter.takes_turns()) return;
        state.arbiter = arbiters_.size();
        arbiters_.push_back(std::move(arbiter));
    }
}

Tick Links::slowest_packet_ticks() const {
    Tick slowest = 0;
    for (const LinkState& state : links_) slowest = std::max<Tick>(slowest, state.packet_ticks);
    return slowest;
}

void Links::restart_counters(Tick now) {
    for (LinkState& state : links_) {
        state.blocked_ticks = state.blocked ? -now : 0;
        state.busy_ticks = 0;
    }
}

std::vector<BlockedPort> Links::blocked_ports(Tick now, Tick elapsed) const {
    std::vector<BlockedPort> ports;
    for (ChannelId id{0}; id < channel_count_; ++id) {
        const LinkState& state = links_[id];
        const double blocked = state.blocked_until(now);
        const double busy = state.busy_ticks;
        if (blocked > 0) ports.push_back({id, blocked / elapsed, std::min(busy / elapsed, 1.0)});
    }
    std::stable_sort(ports.begin(), ports.end(),
                     [](const BlockedPort& a, const BlockedPort& b) { return a.blocked > b.blocked; });
    return ports;
}

}  // namespace ibweave::sim
