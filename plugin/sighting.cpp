#include "plugin/sighting.h"

#include <algorithm>

#include "manager/installed.h"
#include "plugin/multicast_requests.h"
#include "plugin/snapshot.h"
#include "plugin/switch_tables.h"
#include "plugin/vl_callbacks.h"

namespace ibweave {
namespace {

bool has_acknowledged_all(const osm_switch_t* at) {
    return at->lft != nullptr &&
           (at->new_lft == nullptr ||
            std::equal(at->lft, at->lft + std::min<std::size_t>(at->max_lid_ho + 1, at->lft_size),
                       at->new_lft));
}

Sl2VlTables maps_of(const std::vector<osm_switch_t*>& switches, const Fabric& fabric) {
    Sl2VlTables maps(fabric);
    for (SwitchId at{0}; at < switches.size(); ++at) {
        for_each_mapped_turn(fabric, at, [&](Port in, ChannelId out) {
            const osm_physp_t* port =
                osm_node_get_physp_ptr(switches[at]->p_node, raw(fabric.channels()[out].port));
            maps.set_turn(in, out, map_of(*osm_physp_get_slvl_tbl(port, raw(in))));
        });
    }
    return maps;
}

MulticastTables trees_of(const osm_opensm_t& osm, const std::vector<osm_switch_t*>& switches,
                         const Fabric& fabric) {
    MulticastTables trees;
    for (const Lid group : multicast_groups(osm)) {
        for (SwitchId at{0}; at < switches.size(); ++at) {
            const osm_mcast_tbl_t& table = switches[at]->mcast_tbl;
            if (raw(group) - kFirstMulticastLid >= table.mft_depth ||
                !osm_mcast_tbl_is_any_port(&table, raw(group)))
                continue;
            for (const Channel& port : fabric.ports(at)) {
                if (osm_mcast_tbl_is_port(&table, raw(group), raw(port.port)))
                    trees[group].push_back(fabric.channel_id(at, port.port));
            }
        }
    }
    return trees;
}

// The engine may be asked only now, so all its answers are kept.
PathSls path_sls_of(const osm_routing_engine& engine, const Fabric& fabric) {
    const std::size_t lids = raw(fabric.top_lid()) + std::size_t{1};
    const auto sls = std::make_shared<std::vector<Sl>>(lids * lids);
    for (const Endpoint& from : fabric.endpoints()) {
        for (std::size_t to = 1; to < lids && from.lid_count > 0; ++to) {
            if (fabric.endpoint_of(static_cast<Lid>(to)) == kNone) continue;
            const auto sl = static_cast<Sl>(
                engine.path_sl(engine.context, 0, cl_hton16(raw(from.lid)), cl_hton16(to)) % kSlCount);
            for (unsigned offset = 0; offset < from.lid_count; ++offset)
                (*sls)[raw(from.lid_at(offset)) * lids + to] = sl;
        }
    }
    return [sls, lids](Lid from, Lid to) { return (*sls)[raw(from) * lids + raw(to)]; };
}

}  // namespace

Sighting sight(osm_opensm_t& osm, const osm_routing_engine& engine) {
    Sighting seen{Fabric(snapshot_subnet(osm)), {}, engine.name};
    const std::vector<osm_switch_t*> switches = switches_of(osm, seen.fabric);
    seen.is_acknowledged = std::ranges::all_of(switches, has_acknowledged_all);
    seen.tables.unicast = read_forwarding_tables(
        osm, seen.fabric, seen.is_acknowledged ? &osm_switch_t::lft : &osm_switch_t::new_lft);
    seen.tables.multicast = trees_of(osm, switches, seen.fabric);
    seen.request.partitions = partitions_of(osm, seen.fabric);
    seen.request.qos = osm.subn.opt.qos != FALSE;
    seen.request.configured_sl2vl = configured_sl2vl_of(osm.subn.opt);
    if (!seen.request.qos) return seen;
    seen.tables.sl2vl = maps_of(switches, seen.fabric);
    if (engine.path_sl != nullptr) seen.tables.path_sl = path_sls_of(engine, seen.fabric);
    return seen;
}

}  // namespace ibweave
