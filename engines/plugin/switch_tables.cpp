#include "engines/plugin/switch_tables.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "fabric/error.h"
#include "fabric/names.h"
#include "fabric/parallel.h"
#include "topology/distances.h"

namespace ibweave {
namespace {

std::vector<osm_switch_t*> switches_of(const osm_opensm_t& osm, const Fabric& fabric) {
    std::vector<osm_switch_t*> switches;
    for (SwitchId at = 0; at < fabric.switches().size(); ++at) {
        switches.push_back(switch_with(osm, fabric.switches()[at].guid));
        if (switches.back() == nullptr)
            throw Error("{} left the subnet during routing; sweep again", switch_name(fabric, at));
    }
    return switches;
}

// Rows are filled in place rather than by osm_switch_set_hops, which costs a call for each port and LID.
void write_hops_of(osm_switch_t& table, SwitchId at, const SwitchGraph& graph, const Distances& hops,
                   std::span<const Lid> lid_of) {
    const std::vector<std::uint8_t> no_path(graph.size(), OSM_NO_PATH);
    std::vector<const std::uint8_t*> beyond(table.num_ports, no_path.data());
    for (const Link& link : graph.links(at)) beyond[raw(link.port)] = hops.from(link.to).data();
    const std::size_t ports = beyond.size();
    for (SwitchId to = 0; to < graph.size(); ++to) {
        const unsigned lid = raw(lid_of[to]);
        if (lid == 0 || lid > table.max_lid_ho) continue;
        // OpenSM frees each row with free().
        if (table.hops[lid] == nullptr) table.hops[lid] = static_cast<std::uint8_t*>(std::malloc(ports));
        std::uint8_t* __restrict row = table.hops[lid];
        if (row == nullptr) throw std::bad_alloc();
        row[0] = hops.from(at)[to];
        for (std::size_t port = 1; port < ports; ++port) {
            const std::uint8_t further = beyond[port][to];
            row[port] = further + (further != OSM_NO_PATH);
        }
    }
}

}  // namespace

void write_hop_tables(osm_opensm_t& osm, const Fabric& fabric, unsigned threads) {
    const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    const Distances hops = Distances::hops(graph, threads);
    std::vector<Lid> lid_of;
    for (const Switch& at : fabric.switches()) lid_of.push_back(fabric.endpoints()[at.self].lid);
    try {
        parallel_for(switches.size(), threads, [&](std::size_t at, unsigned) {
            write_hops_of(*switches[at], at, graph, hops, lid_of);
        });
    } catch (...) {
        for (osm_switch_t* table : switches) osm_switch_clear_hops(table);
        throw;
    }
}

void write_forwarding_tables(osm_opensm_t& osm, const Fabric& fabric, const ForwardingTables& tables,
                             unsigned threads) {
    // Our tables run by LID and OpenSM's by switch. Tiles keep both sides of the transposition in the cache.
    constexpr std::size_t kTile = 64;
    const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
    const std::size_t stride = switches.size();
    const Port* const entries = tables.toward(kNoLid).data();
    parallel_for((stride + kTile - 1) / kTile, threads, [&](std::size_t tile, unsigned) {
        for (std::size_t first = 0; first < tables.lid_count(); first += kTile) {
            for (std::size_t at = tile * kTile; at < std::min(stride, (tile + 1) * kTile); ++at) {
                std::uint8_t* const lft = switches[at]->new_lft;
                const std::size_t end =
                    std::min({first + kTile, tables.lid_count(), std::size_t{switches[at]->lft_size}});
                for (std::size_t lid = first; lid < end; ++lid) lft[lid] = raw(entries[lid * stride + at]);
            }
        }
    });
}

void write_multicast_tree(osm_opensm_t& osm, const Fabric& fabric, Lid group,
                          std::span<const ChannelId> ports) {
    std::vector<osm_mcast_tbl_t*> tables;
    for (const ChannelId port : ports) {
        const SwitchId at = fabric.channels()[port].from;
        osm_switch_t* table = switch_with(osm, fabric.switches()[at].guid);
        if (table == nullptr || raw(group) > table->mcast_tbl.max_mlid_ho ||
            raw(group) - kFirstMulticastLid >= table->mcast_tbl.mft_depth) {
            throw Error("{} is gone or has no room in its multicast table; use fewer groups",
                        switch_name(fabric, at));
        }
        tables.push_back(&table->mcast_tbl);
    }
    for (std::size_t i = 0; i < ports.size(); ++i)
        osm_mcast_tbl_set(tables[i], raw(group), raw(fabric.channels()[ports[i]].port));
}

}  // namespace ibweave
