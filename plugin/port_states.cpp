#include "plugin/port_states.h"

#include <algorithm>

#include "plugin/switch_tables.h"

namespace ibweave {
namespace {

bool is_active(const osm_physp_t* port) {
    return port != nullptr && osm_physp_get_port_state(port) == IB_LINK_ACTIVE;
}

// OpenSM is about to forget a switch whose port 0 has not told its state and all its P_Keys. If that one
// comes back, it gets no multicast block for the groups that it has left, so it must count as a stranger.
bool will_be_dropped(const osm_physp_t& own) {
    return own.p_node->discovery_count == 0 || own.p_node->physp_discovered[0] == 0 ||
           own.pkeys.rcv_blocks_cnt != 0;
}

}  // namespace

std::vector<SeenSwitch> seen_switches(const osm_opensm_t& osm) {
    std::vector<SeenSwitch> switches;
    for (const osm_switch_t* at : items_of<osm_switch_t>(osm.subn.sw_guid_tbl)) {
        const osm_physp_t* own = osm_node_get_physp_ptr(at->p_node, 0);
        if (own == nullptr || will_be_dropped(*own)) continue;
        const auto top =
            static_cast<Lid>(std::min<unsigned>(cl_ntoh16(at->switch_info.lin_top), kMaxUnicastLid));
        SeenSwitch& seen = switches.emplace_back(
            SeenSwitch{guid_from(at->p_node->node_info.node_guid), top, at->num_ports - 1U});
        seen.capacity = cl_ntoh16(at->switch_info.lin_cap);
        const bool has_maps =
            osm.subn.opt.qos && (own->port_info.capability_mask & IB_PORT_CAP_HAS_SL_MAP) != 0;
        for (unsigned number = 1; number < at->num_ports; ++number) {
            const osm_physp_t* port = osm_node_get_physp_ptr(at->p_node, number);
            if (!is_active(port)) continue;
            seen.active_ports.push_back(static_cast<Port>(number));
            if (has_maps && port->p_remote_physp != nullptr && port->p_remote_physp->p_node->sw != nullptr)
                seen.mapped_ports.push_back(static_cast<Port>(number));
        }
    }
    return switches;
}

Lid highest_lid_to_come(const osm_opensm_t& osm) {
    const unsigned each = 1U << osm.subn.opt.lmc;
    unsigned highest = 0, unaddressed = 0;
    for (const osm_port_t* port : items_of<osm_port_t>(osm.subn.port_guid_tbl)) {
        const unsigned lid = cl_ntoh16(osm_port_get_base_lid(port));
        if (lid == 0 || lid > kMaxUnicastLid) {
            ++unaddressed;
        } else {
            highest = std::max(highest, lid + (1U << osm_port_get_lmc(port)) - 1);
        }
    }
    // Such a port gets the LID that OpenSM has kept for it, or a free one, aligned for the LMC.
    if (unaddressed > 0) {
        unsigned kept = kMaxUnicastLid;
        while (kept > highest && osm.sm.lid_mgr.used_lids[kept] == 0) --kept;
        highest = kept + (unaddressed + 1) * each - 1;
    }
    return static_cast<Lid>(std::min<unsigned>(highest, kMaxUnicastLid));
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

}  // namespace ibweave
