#include "plugin/held_tables.h"

#include <algorithm>
#include <optional>

#include "plugin/switch_tables.h"
#include "plugin/vl_callbacks.h"

namespace ibweave {
namespace {

// Entries 0 to `count` - 1.
void copy_held_entries(const osm_switch_t& at, std::size_t count, std::uint8_t* entries) {
    std::fill_n(entries, count, OSM_NO_PATH);
    if (!has_active_port(at)) return;
    for (std::size_t first = 0; first < std::min<std::size_t>(count, at.lft_size); first += kLidsPerBlock) {
        if (is_unknown_block(at, first / kLidsPerBlock)) continue;
        for (std::size_t lid = std::max<std::size_t>(first, 1); lid < std::min(count, first + kLidsPerBlock);
             ++lid)
            entries[lid] = at.lft[lid] < at.num_ports ? at.lft[lid] : OSM_NO_PATH;
    }
}

}  // namespace

bool is_active(const osm_physp_t* port) {
    return port != nullptr && osm_physp_get_port_state(port) == IB_LINK_ACTIVE;
}

bool has_active_port(const osm_switch_t& at) {
    for (unsigned number = 1; number < at.num_ports; ++number) {
        if (is_active(osm_node_get_physp_ptr(at.p_node, number))) return true;
    }
    return false;
}

bool carries_traffic(const osm_opensm_t& osm) {
    return std::ranges::any_of(items_of<osm_switch_t>(osm.subn.sw_guid_tbl),
                               [](const osm_switch_t* at) { return has_active_port(*at); });
}

std::vector<CableId> inactive_cables(const osm_opensm_t& osm, const Fabric& fabric) {
    const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
    std::vector<CableId> cables;
    for (const Channel& channel : fabric.channels()) {
        if (channel.cable == kNone) continue;
        const osm_physp_t* port = osm_node_get_physp_ptr(switches[channel.from]->p_node, raw(channel.port));
        if (!is_active(port) || !is_active(port->p_remote_physp)) cables.push_back(channel.cable);
    }
    std::ranges::sort(cables);
    cables.erase(std::unique(cables.begin(), cables.end()), cables.end());
    return cables;
}

ForwardingTables held_entries(const osm_opensm_t& osm, const Fabric& fabric) {
    constexpr std::size_t kTile = 64;  // switches that are transposed together
    const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
    ForwardingTables tables(fabric);
    const std::size_t lids = tables.lid_count();
    std::vector<std::uint8_t> rows(kTile * lids);
    for (std::size_t first = 0; first < switches.size(); first += kTile) {
        const std::size_t count = std::min(kTile, switches.size() - first);
        for (std::size_t i = 0; i < count; ++i)
            copy_held_entries(*switches[first + i], lids, &rows[i * lids]);
        for (std::size_t lid = 0; lid < lids; ++lid) {
            const std::span<Port> column = tables.toward(static_cast<Lid>(lid));
            for (std::size_t i = 0; i < count; ++i)
                column[first + i] = static_cast<Port>(rows[i * lids + lid]);
        }
    }
    return tables;
}

std::vector<UnconfirmedBlock> unconfirmed_blocks(const osm_opensm_t& osm) {
    std::vector<UnconfirmedBlock> blocks;
    for (const osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl)) {
        for (std::size_t number = 0; at->new_lft != nullptr && number < at->lft_size / kLidsPerBlock;
             ++number) {
            if (!is_unknown_block(*at, number)) continue;
            blocks.push_back({guid_from(at->p_node->node_info.node_guid), number});
            std::copy_n(at->new_lft + number * kLidsPerBlock, kLidsPerBlock, blocks.back().entries.begin());
        }
    }
    return blocks;
}

void keep_held_entries(osm_opensm_t& osm, const Fabric& fabric,
                       const std::vector<UnconfirmedBlock>& unconfirmed) {
    for (osm_switch_t* at : switches_of(osm, fabric))
        copy_held_entries(*at, std::min<std::size_t>(raw(fabric.top_lid()) + 1, at->lft_size), at->new_lft);
    for (const UnconfirmedBlock& block : unconfirmed) {
        const osm_switch_t* at = switch_with(osm, block.at);
        if (at != nullptr && has_active_port(*at) && block.number < at->lft_size / kLidsPerBlock &&
            is_unknown_block(*at, block.number))
            std::ranges::copy(block.entries, at->new_lft + block.number * kLidsPerBlock);
    }
}

Sl2VlTables held_maps(const osm_opensm_t& osm, const Fabric& fabric, const Sl2VlTables& target) {
    if (target.empty()) return {};
    const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
    Sl2VlTables held = target;
    bool has_layers = false;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& out = fabric.channels()[id];
        osm_node_t* node = switches[out.from]->p_node;
        const osm_physp_t* port = osm_node_get_physp_ptr(node, raw(out.port));
        if (!out.joins_switches() || !is_active(port) || !fabric.switch_node(out.from).maps_sls) continue;
        std::optional<std::pair<Sl2VlMap, Sl2VlMap>> first;
        for (const Channel& in : fabric.ports(out.from)) {
            const bool is_new = !is_active(osm_node_get_physp_ptr(node, raw(in.port)));
            if (in.cable == kNone || (is_new && in.joins_switches())) continue;
            // A new host starts on the held routes, like the switch's own packets.
            const std::pair maps(map_of(*osm_physp_get_slvl_tbl(port, is_new ? 0 : raw(in.port))),
                                 target.turn(in.port, id));
            held.set_turn(in.port, id, maps.first);
            if (is_new) continue;
            if (!first) first = maps;
            has_layers |= maps != *first;
        }
    }
    return has_layers ? held : target;
}

}  // namespace ibweave
