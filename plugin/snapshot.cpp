#include "plugin/snapshot.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <unordered_map>

#include "formats/port_codes.h"
#include "formats/port_info.h"
#include "plugin/switch_tables.h"
#include "routing/lanes/vl_plan.h"

namespace ibweave {
namespace {

PortInfoBytes bytes_of(const ib_port_info_t& info) {
    static_assert(sizeof(info) == PortInfoBytes::extent);
    return PortInfoBytes(reinterpret_cast<const std::uint8_t*>(&info), sizeof(info));
}

LinkRate rate_of(osm_physp_t& port) {
    // A switch states its capabilities at port 0 only.
    const osm_physp_t* port_zero =
        port.p_node->sw != nullptr ? osm_node_get_physp_ptr(port.p_node, 0) : nullptr;
    return active_rate(bytes_of(port.port_info),
                       bytes_of((port_zero != nullptr ? *port_zero : port).port_info),
                       (port.ext_port_info.link_speed_active & FDR10) != 0);
}

// A port may still show a LID that OpenSM has given to another, or not yet accepted.
Address address_of(const osm_opensm_t& osm, const osm_physp_t& port) {
    Address address{static_cast<Port>(port.port_num), guid_from(port.port_guid)};
    const unsigned lid = cl_ntoh16(port.port_info.base_lid);
    const unsigned lmc = osm_physp_get_lmc(&port);
    for (unsigned offset = 0; offset < 1U << lmc; ++offset) {
        const bool is_unicast = lid != 0 && lid + offset <= kMaxUnicastLid;
        const osm_port_t* owner = is_unicast ? osm_get_port_by_lid_ho(&osm.subn, lid + offset) : nullptr;
        if (owner == nullptr || owner->guid != port.port_guid) break;
        address.lid = static_cast<Lid>(lid);
        address.lmc = std::bit_width(offset + 1) - 1;
    }
    return address;
}

Node node_of(const osm_opensm_t& osm, osm_node_t& from) {
    const std::uint8_t type = osm_node_get_type(&from);
    Node node{.kind = type == IB_NODE_TYPE_SWITCH   ? NodeKind::Switch
                      : type == IB_NODE_TYPE_ROUTER ? NodeKind::Router
                                                    : NodeKind::Adapter,
              .guid = guid_from(from.node_info.node_guid),
              .system_guid = guid_from(from.node_info.sys_guid),
              .description = from.print_desc != nullptr ? from.print_desc : "",
              .port_count = osm_node_get_num_physp(&from) - 1U};
    // The node name map may have replaced it.
    const auto* own = reinterpret_cast<const char*>(from.node_desc.description);
    if (const std::string_view text(own, strnlen(own, IB_NODE_DESCRIPTION_SIZE)); text != node.description)
        node.own_description = text;
    for (unsigned number = 0; number <= (node.kind == NodeKind::Switch ? 0 : node.port_count); ++number) {
        const osm_physp_t* port = osm_node_get_physp_ptr(&from, number);
        if (port == nullptr || (number == 0) != (node.kind == NodeKind::Switch)) continue;
        node.addresses.push_back(address_of(osm, *port));
        if (number == 0) node.maps_sls = (port->port_info.capability_mask & IB_PORT_CAP_HAS_SL_MAP) != 0;
    }
    return node;
}

Cable cable_of(osm_opensm_t& osm, osm_physp_t& near, osm_physp_t& far) {
    const osm_subn_opt_t& options = osm.subn.opt;
    Cable cable{.rate = rate_of(near)};
    cable.healthy = osm_link_is_healthy(&near) &&
                    !(options.avoid_throttled_links && osm_link_is_throttled(&near, options.fdr10 == 1));
    // Routing runs before a new VL count reaches the ports, and SL2VL is masked by the old one until then.
    const unsigned coming =
        osm_physp_calc_link_op_vls(&osm.log, &osm.subn, &near, ib_port_info_get_op_vls(&near.port_info));
    cable.vls = std::min<unsigned>({vls_of_code(coming), operational_vls(near), operational_vls(far)});
    return cable;
}

std::string text_or_empty(const char* text) {
    return text != nullptr ? text : "";
}

}  // namespace

unsigned operational_vls(const osm_physp_t& port) {
    return vls_of_code(ib_port_info_get_op_vls(&port.port_info));
}

FabricPlan snapshot_subnet(osm_opensm_t& osm) {
    FabricPlan plan;
    std::vector<osm_node_t*> nodes = items_of<osm_node_t>(osm.subn.node_guid_tbl);
    // A switch that has not answered SwitchInfo has no table to fill.
    std::erase_if(nodes, [](osm_node_t* node) {
        return osm_node_get_type(node) == IB_NODE_TYPE_SWITCH &&
               (node->sw == nullptr || osm_node_get_physp_ptr(node, 0) == nullptr);
    });
    std::unordered_map<const osm_node_t*, NodeId> id_of;
    for (osm_node_t* node : nodes) {
        id_of.emplace(node, plan.nodes.size());
        plan.nodes.push_back(node_of(osm, *node));
    }
    for (NodeId id{0}; id < nodes.size(); ++id) {
        for (unsigned number = 1; number <= plan.nodes[id].port_count; ++number) {
            osm_physp_t* near = osm_node_get_physp_ptr(nodes[id], number);
            osm_physp_t* far = near != nullptr ? near->p_remote_physp : nullptr;
            if (far == nullptr || far->p_remote_physp != near) continue;
            const auto other = id_of.find(far->p_node);
            if (other == id_of.end() ||
                std::pair(other->second, far->port_num) <= std::pair(id, near->port_num))
                continue;
            Cable& cable = plan.cables.emplace_back(cable_of(osm, *near, *far));
            cable.a = {id, static_cast<Port>(number)};
            cable.b = {other->second, static_cast<Port>(far->port_num)};
        }
    }
    return plan;
}

bool has_gained_vls(osm_opensm_t& osm, const Fabric& fabric) {
    const std::vector<osm_switch_t*> switches = switches_of(osm, fabric);
    return std::ranges::any_of(fabric.channels(), [&](const Channel& channel) {
        osm_physp_t* near = osm_node_get_physp_ptr(switches[channel.from]->p_node, raw(channel.port));
        return channel.cable != kNone && near != nullptr && near->p_remote_physp != nullptr &&
               cable_of(osm, *near, *near->p_remote_physp).vls > fabric.plan().cables[channel.cable].vls;
    });
}

PortPartitions partitions_of(const osm_opensm_t& osm, const Fabric& fabric) {
    Partitions partitions(fabric);
    for (const osm_port_t* port : items_of<osm_port_t>(osm.subn.port_guid_tbl)) {
        const EndpointId id = fabric.find_endpoint(guid_from(port->guid));
        if (id == kNone || !fabric.endpoints()[id].is_host()) continue;
        const osm_pkey_tbl_t& table = port->p_physp->pkeys;
        for (unsigned number = 0; number < osm_pkey_tbl_get_num_blocks(&table); ++number) {
            const ib_pkey_table_t* block = osm_pkey_tbl_block_get(&table, number);
            if (block == nullptr) continue;
            for (const ib_net16_t key : block->pkey_entry) partitions.add(id, cl_ntoh16(key));
        }
    }
    return partitions.by_port(fabric);
}

RoleFiles role_files_of(const osm_subn_opt_t& options) {
    return {text_or_empty(options.root_guid_file), text_or_empty(options.cn_guid_file),
            text_or_empty(options.io_guid_file), text_or_empty(options.guid_routing_order_file)};
}

Sl2VlMap configured_sl2vl_of(const osm_subn_opt_t& options) {
    const char* list =
        options.qos_swe_options.sl2vl != nullptr ? options.qos_swe_options.sl2vl : options.qos_options.sl2vl;
    if (list == nullptr) return default_sl2vl_map();
    Sl2VlMap map;
    for (unsigned sl = 0; sl < kSlCount; ++sl) {
        char* end = nullptr;
        map.set(static_cast<Sl>(sl), static_cast<Vl>(std::strtoul(list, &end, 0) % 16));
        list = *end != '\0' ? end + 1 : end;
    }
    return map;
}

}  // namespace ibweave
