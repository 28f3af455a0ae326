#pragma once

#include <string>
#include <utility>

#include "sim/run/simulate.h"
#include "tests/support/shortest_paths.h"
#include "tests/support/sketch.h"

namespace ibweave::sim {

// A fabric with shortest-path tables, for a test to adjust and run.
struct Rig {
    explicit Rig(FabricPlan plan) : fabric(std::move(plan)), tables(shortest_path_tables(fabric)) {}
    explicit Rig(const Sketch& sketch) : Rig(sketch.plan()) {}

    Rig& flow(const std::string& from, const std::string& to, double share = 1) {
        traffic.add_flow(endpoint_named(fabric, from), endpoint_named(fabric, to), share);
        return *this;
    }
    Rig& pattern(const Pattern& chosen) {
        traffic = make_traffic(fabric, chosen);
        return *this;
    }
    // SL n travels on VL n everywhere.
    void map_each_sl_to_its_vl() {
        Sl2VlMap map;
        for (std::uint8_t sl = 0; sl < kSlCount; ++sl) map.set(Sl{sl}, Vl{sl});
        tables.sl2vl = Sl2VlTables(fabric);
        for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) tables.sl2vl.set_injection(id, map);
        for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
            for (const Channel& in : fabric.ports(fabric.channels()[out].from)) {
                tables.sl2vl.set_turn(in.port, out, map);
            }
        }
    }
    // Traffic to that host gets SL 1, and all other traffic SL 0.
    void give_own_lane(const std::string& destination) {
        map_each_sl_to_its_vl();
        tables.path_sl = [lid = lid_named(fabric, destination)](Lid, Lid to) { return Sl{to == lid}; };
    }

    SimResult run() const { return simulate(fabric, tables, traffic, options); }
    // What each flow gets, as a share of the default link rate.
    std::vector<double> shares() const {
        std::vector<double> result = run().stream_gbps;
        for (double& gbps : result) gbps /= LinkRate{}.gbps();
        return result;
    }

    Fabric fabric;
    Tables tables;
    Traffic traffic;
    SimOptions options{.warmup = 500, .duration = 2000, .queues = "fifo"};
};

}  // namespace ibweave::sim
