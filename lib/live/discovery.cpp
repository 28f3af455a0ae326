#include "live/discovery.h"

#include <infiniband/umad.h>

#include <algorithm>
#include <unordered_map>

#include "fabric/error.h"
#include "fabric/names.h"
#include "formats/port_codes.h"

namespace ibweave {
namespace {

void require_local_port(const SnapshotOptions& options) {
    umad_port_t port{};
    umad_init();
    if (umad_get_port(options.adapter.empty() ? nullptr : options.adapter.c_str(), options.port, &port) < 0) {
        throw Error(
            "found no InfiniBand port{}{} on this host; `ibstat` lists those that -C and -P can name",
            options.port == 0 ? "" : fmt::format(" {}", options.port),
            options.adapter.empty() ? "" : fmt::format(" of adapter \"{}\"", printable(options.adapter)));
    }
    const std::string name = fmt::format("{} port {}", printable(port.ca_name), port.portnum);
    const bool is_ethernet = std::string_view(port.link_layer) == "Ethernet";
    const bool is_down = port.state <= 1;
    umad_release_port(&port);
    if (is_ethernet || is_down) {
        throw Error("{} is {}; name another with -C and -P", name, is_ethernet ? "an Ethernet port" : "down");
    }
}

// A switch keeps its LID and capabilities in port 0.
const ibnd_port_t* managing_port(const ibnd_port_t& port) {
    return port.node->type == IB_NODE_SWITCH ? port.node->ports[0] : &port;
}

LinkRate active_rate(const ibnd_port_t& port) {
    constexpr unsigned kHasExtendedSpeeds = 1U << 14;
    const ibnd_port_t* manager = managing_port(port);
    const bool is_extended =
        manager != nullptr && (attribute_field(manager->info, IB_PORT_CAPMASK_F) & kHasExtendedSpeeds) != 0;
    LinkRate rate{
        width_of_code(attribute_field(port.info, IB_PORT_LINK_WIDTH_ACTIVE_F)),
        speed_of_codes(attribute_field(port.info, IB_PORT_LINK_SPEED_ACTIVE_F),
                       is_extended ? attribute_field(port.info, IB_PORT_LINK_SPEED_EXT_ACTIVE_F) : 0)};
    if (rate.speed == SignallingRate::Qdr &&
        (attribute_field(port.ext_info, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F) & 1) != 0) {
        rate.speed = SignallingRate::Fdr10;
    }
    return rate;
}

std::uint8_t operational_vls(const ibnd_port_t& port) {
    return vls_of_code(attribute_field(port.info, IB_PORT_OPER_VLS_F));
}

Address discovered_address(Port port, std::uint64_t guid, unsigned lid, std::uint8_t lmc) {
    if (lid == 0 || lid > kMaxUnicastLid) return {port, Guid{guid}};
    return {port, Guid{guid}, static_cast<Lid>(lid), lmc};
}

Node discovered_node(const ibnd_node_t& found) {
    auto* info = const_cast<std::uint8_t*>(found.info);
    Node node{.kind = found.type == IB_NODE_SWITCH ? NodeKind::Switch
                      : found.type == IB_NODE_CA   ? NodeKind::Adapter
                                                   : NodeKind::Router,
              .guid = Guid{found.guid},
              .system_guid = Guid{mad_get_field64(info, 0, IB_NODE_SYSTEM_GUID_F)},
              .description = found.nodedesc,
              .port_count = static_cast<unsigned>(found.numports)};
    if (node.kind == NodeKind::Switch) {
        node.addresses = {discovered_address(Port{0}, mad_get_field64(info, 0, IB_NODE_PORT_GUID_F),
                                             found.smalid, found.smalmc)};
        return node;
    }
    for (int number = 1; number <= found.numports; ++number) {
        const ibnd_port_t* port = found.ports[number];
        if (port == nullptr || port->remoteport == nullptr) continue;
        node.addresses.push_back(
            discovered_address(static_cast<Port>(number), port->guid, port->base_lid, port->lmc));
    }
    return node;
}

}  // namespace

Discovery::Discovery(SnapshotOptions options) {
    require_local_port(options);
    ibnd_config_t config{};
    config.timeout_ms = options.timeout_ms;
    config.mkey = options.management_key;
    config.flags = IBND_CONFIG_MLX_EPI;  // tells FDR10 from QDR
    fabric_.reset(ibnd_discover_fabric(options.adapter.empty() ? nullptr : options.adapter.data(),
                                       options.port, nullptr, &config));
    if (!fabric_ || fabric_->nodes == nullptr) {
        throw Error(
            "cannot discover the subnet; run as root, with the ib_umad module loaded, or raise the timeout "
            "with -t");
    }
    for (const ibnd_node_t* node = fabric_->nodes; node != nullptr; node = node->next) nodes_.push_back(node);
    std::sort(nodes_.begin(), nodes_.end(), [](const auto* a, const auto* b) { return a->guid < b->guid; });
}

FabricPlan Discovery::plan() const {
    FabricPlan plan;
    std::unordered_map<const ibnd_node_t*, NodeId> ids;
    for (const ibnd_node_t* node : nodes_) {
        ids[node] = plan.nodes.next_id();
        plan.nodes.push_back(discovered_node(*node));
    }
    for (const ibnd_node_t* node : nodes_) {
        for (int number = 1; number <= node->numports; ++number) {
            const ibnd_port_t* near = node->ports[number];
            const ibnd_port_t* far = near == nullptr ? nullptr : near->remoteport;
            if (far == nullptr || std::pair(ids[far->node], far->portnum) < std::pair(ids[node], number))
                continue;
            plan.cables.push_back({.a = {ids[node], static_cast<Port>(number)},
                                   .b = {ids[far->node], static_cast<Port>(far->portnum)},
                                   .rate = active_rate(*near),
                                   .vls = std::min(operational_vls(*near), operational_vls(*far))});
        }
    }
    return plan;
}

}  // namespace ibweave
