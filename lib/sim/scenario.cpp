#include "sim/scenario.h"

#include <array>
#include <cmath>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave::sim {
namespace {

void require_between(const char* what, double value, double lowest, double highest) {
    if (!(value >= lowest && value <= highest)) {
        throw Error("{} is {}; choose {} to {}", what, value, lowest, highest);
    }
}

void check_options(const SimOptions& options) {
    require_between("the offered load", options.load, 0.001, 1);
    require_between("the packet size", options.packet_bytes, kMinPacketBytes, kMaxPacketBytes);
    require_between("the buffer size", options.buffer_bytes, options.packet_bytes, kMaxBufferBytes);
    require_between("the switch delay", options.switch_delay_ns, 0, kMaxDelayNs);
    require_between("the cable delay", options.cable_delay_ns, 0, kMaxDelayNs);
    require_between("the warm-up", options.warmup, 0, kMaxPacketTimes);
    require_between("the duration", options.duration, 1, kMaxPacketTimes);
    if (options.fixed_sl) require_between("the SL", raw(*options.fixed_sl), 0, kSlCount - 1);
}

void check_takes_part(const Fabric& fabric, EndpointId id) {
    const Endpoint& endpoint = fabric.endpoints().at(id);
    if (endpoint.kind == EndpointKind::Switch || endpoint.lid_count == 0) {
        throw Error("{} is not an adapter port with a LID; leave it out of the traffic",
                    endpoint_name(fabric, id));
    }
}

void check_traffic(const Fabric& fabric, const Traffic& traffic) {
    if (traffic.streams.empty()) throw Error("the traffic is empty; give at least one flow");
    for (const Stream& stream : traffic.streams) check_takes_part(fabric, stream.source);
    for (const EndpointId destination : traffic.destination_pool) check_takes_part(fabric, destination);
}

}  // namespace

Scenario::Scenario(const Fabric& of_fabric, const Tables& of_tables, const Traffic& of_traffic,
                   const SimOptions& of_options)
    : fabric(of_fabric), tables(of_tables), traffic(of_traffic), options(of_options) {
    check_options(options);
    check_traffic(fabric, traffic);
    if (tables.unicast.lid_count() <= raw(fabric.top_lid()))
        throw Error("the tables are not for this fabric; read them with it");
    double fastest_gbps = 0;
    for (const Cable& cable : fabric.plan().cables) fastest_gbps = std::max(fastest_gbps, cable.rate.gbps());
    tick_ns_ = options.packet_bytes * 8 / fastest_gbps / kTicksPerPacket;
    cable_delay = ticks(options.cable_delay_ns);
    hop_delay = cable_delay + ticks(options.switch_delay_ns);

    vls_in_use_ = find_vls();
    const unsigned vl_count = std::popcount(vls_in_use_);
    if (options.buffer_bytes < vl_count * options.packet_bytes) {
        throw Error(
            "a buffer of {} bytes cannot hold a packet of {} bytes for each of {} VLs; make it {} or more",
            options.buffer_bytes, options.packet_bytes, vl_count, vl_count * options.packet_bytes);
    }
}

Tick Scenario::ticks(double ns) const {
    return std::lround(ns / tick_ns_);
}

Tick Scenario::packet_ticks(const Cable& cable) const {
    return ticks(options.packet_bytes * 8 / cable.rate.gbps());
}

Sl Scenario::path_sl(Lid source, Lid destination) const {
    if (options.fixed_sl) return *options.fixed_sl;
    if (!tables.path_sl) return Sl{0};
    return static_cast<Sl>(raw(tables.path_sl(source, destination)) % kSlCount);
}

std::vector<Sl> Scenario::find_sls() const {
    if (options.fixed_sl || !tables.path_sl) return {options.fixed_sl.value_or(Sl{0})};
    std::array<bool, kSlCount> seen{};
    std::vector<Sl> sls;
    for (const Stream& stream : traffic.streams) {
        for (const EndpointId destination : traffic.destinations(stream)) {
            const Sl sl = path_sl(lid(stream.source), lid(destination));
            if (!std::exchange(seen[raw(sl)], true)) sls.push_back(sl);
        }
    }
    return sls;
}

VlSet Scenario::find_vls() const {
    if (tables.sl2vl.empty()) return vl_bit(0);
    const std::vector<Sl> sls = find_sls();
    VlSet vls = 0;
    const auto add = [&](Sl2VlMap map, ChannelId channel) {
        const unsigned vl_count = fabric.cable_of(channel).vls;
        for (const Sl sl : sls) {
            if (raw(map.vl(sl)) < vl_count) vls |= vl_bit(raw(map.vl(sl)));
        }
    };
    for (const Stream& stream : traffic.streams) {
        add(tables.sl2vl.injection(stream.source), fabric.channel_to(fabric.endpoints()[stream.source]));
    }
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        if (fabric.channels()[out].cable == kNone) continue;
        for (const Channel& in : fabric.ports(fabric.channels()[out].from)) {
            if (in.cable == kNone || in.port == fabric.channels()[out].port) continue;
            add(tables.sl2vl.turn(in.port, out), out);
        }
    }
    return vls != 0 ? vls : vl_bit(0);
}

}  // namespace ibweave::sim
