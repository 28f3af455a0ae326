#include "plugin/switch_tables.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

// Calls visit() with OpenSM's entry, and the place of ours. Our tables run by LID and OpenSM's by switch.
// Tiles keep both sides of the transposition in the cache.
template <class Visit>
void for_each_entry(const std::vector<osm_switch_t*>& switches, std::uint8_t* osm_switch_t::*copy,
                    std::size_t lid_count, unsigned threads, const Visit& visit) {
    constexpr std::size_t kTile = 64;
    const std::size_t stride = switches.size();
    parallel_for((stride + kTile - 1) / kTile, threads, [&](std::size_t tile, unsigned) {
        for (std::size_t first = 0; first < lid_count; first += kTile) {
            for (std::size_t at = tile * kTile; at < std::min(stride, (tile + 1) * kTile); ++at) {
                std::uint8_t* const lft = switches[at]->*copy;
                if (lft == nullptr) continue;
                const std::size_t end =
                    std::min({first + kTile, lid_count, std::size_t{switches[at]->lft_size}});
                for (std::size_t lid = first; lid < end; ++lid) visit(lft[lid], lid * stride + at);
            }
        }
    });
}

}  // namespace

std::vector<osm_switch_t*> switches_of(const osm_opensm_t& osm, const Fabric& fabric) {
    std::vector<osm_switch_t*> switches;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        switches.push_back(switch_with(osm, fabric.switches()[at].guid));
        if (switches.back() == nullptr)
            throw Error("{} left the subnet during routing; sweep again", switch_name(fabric, at));
    }
    return switches;
}

ForwardingTables read_forwarding_tables(const osm_opensm_t& osm, const Fabric& fabric,
                                        std::uint8_t* osm_switch_t::*copy) {
    ForwardingTables tables(fabric);
    Port* const entries = tables.toward(kNoLid).data();
    for_each_entry(switches_of(osm, fabric), copy, tables.lid_count(), 1,
                   [&](std::uint8_t theirs, std::size_t ours) { entries[ours] = Port{theirs}; });
    std::ranges::fill(tables.toward(kNoLid), kNoPort);
    return tables;
}

void write_forwarding_tables(osm_opensm_t& osm, const Fabric& fabric, const ForwardingTables& tables,
                             unsigned threads) {
    const Port* const entries = tables.toward(kNoLid).data();
    for_each_entry(switches_of(osm, fabric), &osm_switch_t::new_lft, tables.lid_count(), threads,
                   [&](std::uint8_t& theirs, std::size_t ours) { theirs = raw(entries[ours]); });
}

void write_multicast_tree(osm_opensm_t& osm, const Fabric& fabric, Lid group,
                          std::span<const ChannelId> ports) {
    std::vector<osm_mcast_tbl_t*> tables;
    for (const ChannelId port : ports) {
        const SwitchId at = fabric.channels()[port].from;
        osm_switch_t* table = switch_with(osm, fabric.switches()[at].guid);
        if (table == nullptr) throw Error("{} has left the subnet; sweep again", switch_name(fabric, at));
        // OpenSM grows its copy to fit the groups. Only num_entries is the switch's own room.
        const unsigned place = raw(group) - kFirstMulticastLid;
        if (place >= table->mcast_tbl.num_entries || place >= table->mcast_tbl.mft_depth) {
            throw Error(
                "{} has room for {} multicast groups, so not for {:#x}; use fewer groups, or another switch",
                switch_name(fabric, at), table->mcast_tbl.num_entries, raw(group));
        }
        tables.push_back(&table->mcast_tbl);
    }
    for (std::size_t i = 0; i < ports.size(); ++i)
        osm_mcast_tbl_set(tables[i], raw(group), raw(fabric.channels()[ports[i]].port));
}

}  // namespace ibweave
