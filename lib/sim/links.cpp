#include "sim/links.h"

#include <algorithm>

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
    : channel_count_(scenario.fabric.channels().size()),
      vl_bits_(std::bit_width(std::bit_width(unsigned{scenario.vls_in_use()}) - 1U)),
      links_(channel_count_ + scenario.fabric.endpoints().size()),
      channel_vls_(links_.size() << vl_bits_),
      random_(~scenario.options.seed) {
    const ArbitrationTables& arbitration = scenario.tables.arbitration;
    for (ChannelId id{0}; id < channel_count_; ++id) {
        const Channel& channel = scenario.fabric.channels()[id];
        if (channel.cable == kNone) continue;
        const Cable& cable = scenario.fabric.cable_of(id);
        links_[id].to_endpoint = channel.endpoint;
        if (channel.joins_switches()) aim(links_[id], scenario.fabric, channel.to, channel.peer_port);
        copy_sl2vl_map(links_[id], scenario, id);
        connect(id, scenario, cable, known_arbitration(arbitration.by_channel, id));
        if (channel.endpoint == kNone) continue;
        const LinkId back = injection(channel.endpoint);
        aim(links_[back], scenario.fabric, channel.from, channel.port);
        links_[back].map = scenario.tables.sl2vl.injection(channel.endpoint);
        connect(back, scenario, cable, known_arbitration(arbitration.by_endpoint, channel.endpoint));
    }
}

void Links::connect(LinkId id, const Scenario& scenario, const Cable& cable,
                    const PortArbitration* arbitration) {
    const SimOptions& options = scenario.options;
    LinkState& state = links_[id];
    state.packet_ticks = scenario.packet_ticks(cable);
    state.usable = state.credited = scenario.vls_in_use() & (vl_bit(cable.vls) - 1);
    state.vl_capacity =
        options.buffer_bytes / options.packet_bytes / std::max(std::popcount(state.usable), 1);
    for (unsigned vl = 0; vl < 1U << vl_bits_; ++vl) channel_vl(vl_id(id, vl)).credits = state.vl_capacity;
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
    for (const LinkState& state : links_) slowest = std::max(slowest, state.packet_ticks);
    return slowest;
}

// A FIFO waits for at most one other, so one walk from each finds every cycle.
CreditLoop Links::find_deadlock() const {
    const auto is_stuck = [&](ChannelVlId id) {
        return channel_vls_[id].waits_for != kNone &&
               channel_vls_[id].held == links_[link_of(id)].vl_capacity;
    };
    std::vector<ChannelVlId> reached_from(channel_vls_.size(), kNone);
    for (ChannelVlId start = 0; start < channel_vls_.size(); ++start) {
        ChannelVlId at = start;
        for (; reached_from[at] == kNone && is_stuck(at); at = channel_vls_[at].waits_for)
            reached_from[at] = start;
        if (reached_from[at] != start) continue;
        CreditLoop cycle;
        for (ChannelVlId id = at; cycle.empty() || id != at; id = channel_vls_[id].waits_for) {
            cycle.push_back({ChannelId(link_of(id)), static_cast<Vl>(vl_of(id))});
        }
        return cycle;
    }
    return {};
}

void Links::restart_counters(Tick now) {
    for (LinkState& state : links_) {
        state.blocked_since = now;
        state.blocked_ticks = 0;
        state.packets_sent = 0;
    }
}

std::vector<BlockedPort> Links::blocked_ports(Tick now, Tick elapsed) const {
    std::vector<BlockedPort> ports;
    for (ChannelId id{0}; id < channel_count_; ++id) {
        const LinkState& state = links_[id];
        const double blocked = state.blocked_ticks + (state.blocked ? now - state.blocked_since : 0);
        const double busy = static_cast<double>(state.packets_sent) * state.packet_ticks;
        if (blocked > 0) ports.push_back({id, blocked / elapsed, std::min(busy / elapsed, 1.0)});
    }
    std::stable_sort(ports.begin(), ports.end(),
                     [](const BlockedPort& a, const BlockedPort& b) { return a.blocked > b.blocked; });
    return ports;
}

}  // namespace ibweave::sim
