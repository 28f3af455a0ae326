#include "plugin/vl_callbacks.h"

#include "plugin/snapshot.h"

namespace ibweave {

Sl2VlMap map_of(const ib_slvl_table_t& table) {
    Sl2VlMap map;
    for (unsigned sl = 0; sl < kSlCount; ++sl)
        map.set(static_cast<Sl>(sl), static_cast<Vl>(ib_slvl_table_get(&table, sl)));
    return map;
}

ib_slvl_table_t table_of(Sl2VlMap map) {
    ib_slvl_table_t table{};
    for (unsigned sl = 0; sl < kSlCount; ++sl)
        ib_slvl_table_set(&table, sl, raw(map.vl(static_cast<Sl>(sl))));
    return table;
}

void update_sl2vl_map(const View& view, const osm_physp_t& port, Port in, ib_slvl_table_t& table) {
    const Fabric& fabric = view.target->fabric;
    const SwitchId at = fabric.find_switch(guid_from(port.p_node->node_info.node_guid));
    const auto out = static_cast<Port>(port.port_num);
    if (at != kNone && view.hindrances.is_fixed(at)) {
        table = *osm_physp_get_slvl_tbl(&port, raw(in));  // OpenSM sends no map that equals its copy
    } else if (at != kNone && std::max(raw(in), raw(out)) <= fabric.switches()[at].port_count &&
               fabric.channel(at, out).cable != kNone) {
        table = table_of(view.to_send().sl2vl.turn(in, fabric.channel_id(at, out)));
    } else {
        const EndpointId endpoint = at == kNone ? fabric.find_endpoint(guid_from(port.port_guid)) : kNone;
        unsigned vls = operational_vls(port);
        if (endpoint != kNone) {
            const Endpoint& adapter = fabric.endpoints()[endpoint];
            vls = fabric.cable_of(fabric.channel_to(adapter)).vls;
        }
        table = table_of(view.target->routing.vl_plan.edge_map(map_of(table), vls));
    }
}

bool uses_other_vls(const osm_physp_t& port, const ib_slvl_table_t& table) {
    for (unsigned sl = 0; sl < kSlCount; ++sl) {
        if (ib_slvl_table_get(&table, sl) % operational_vls(port) != 0) return true;
    }
    return false;
}

bool update_arbitration_block(const VlPlan& plan, const osm_physp_t& port,
                              std::span<ib_vl_arb_element_t> entries, unsigned block) {
    std::vector<ArbitrationEntry> configured;
    for (const ib_vl_arb_element_t& entry : entries)
        configured.push_back({static_cast<Vl>(entry.vl), entry.weight});
    // Our entries go in the first low block. From the others, our VLs are only taken out.
    const unsigned vls = operational_vls(port);
    std::vector<ArbitrationEntry> result = block == 0 ? plan.arbitration({.low = configured}, vls).low
                                                      : plan.arbitration({.high = configured}, vls).high;
    result = shortened(std::move(result), entries.size());
    const bool fits = result.size() <= entries.size();
    result.resize(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = {raw(result[i].vl), result[i].weight};
    return fits;
}

}  // namespace ibweave
