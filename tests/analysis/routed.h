// A drawn fabric with shortest-path tables, and ways to break them.
#pragma once

#include <string>

#include "analysis/verify/verify.h"
#include "tests/support/shortest_paths.h"
#include "tests/support/sketch.h"
#include "tests/support/sl2vl_maps.h"

namespace ibweave {

struct Routed {
    explicit Routed(FabricPlan plan) : fabric(std::move(plan)), tables(shortest_path_tables(fabric)) {}
    explicit Routed(const Sketch& sketch, unsigned lmc = 0) : Routed(sketch.plan(lmc)) {}

    ChannelId channel(const std::string& from, const std::string& to) const {
        return channel_between(fabric, from, to);
    }
    ChannelId port_of(const std::string& host) const {
        const Endpoint& endpoint = fabric.endpoints()[endpoint_named(fabric, host)];
        return fabric.channel_to(endpoint);
    }
    void set_entry(const std::string& at, const std::string& destination, Port port) {
        tables.unicast.set(switch_named(fabric, at), lid_named(fabric, destination), port);
    }
    void send(const std::string& at, const std::string& destination, const std::string& via) {
        set_entry(at, destination, fabric.channels()[channel(at, via)].port);
    }
    void map_turn(ChannelId in, ChannelId out, Sl2VlMap map) {
        if (tables.sl2vl.empty()) tables.sl2vl = Sl2VlTables(fabric);
        tables.sl2vl.set_turn(fabric.channels()[in].port, out, map);
    }
    void map_port(ChannelId out, Sl2VlMap map) {
        const SwitchId at = fabric.channels()[out].from;
        for (const Channel& in : fabric.ports(at)) map_turn(fabric.channel_id(at, in.port), out, map);
    }
    Verdict verdict() const { return verify(fabric, tables, 1); }

    Fabric fabric;
    Tables tables;
};

}  // namespace ibweave
