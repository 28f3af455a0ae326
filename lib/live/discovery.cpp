#include "live/discovery.h"

#include <endian.h>
#include <infiniband/umad.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "base/counts.h"
#include "base/error.h"
#include "fabric/names.h"
#include "formats/port_codes.h"
#include "formats/port_info.h"

namespace ibweave {
namespace {

constexpr int kMostDiscoveries = 3;
// Of PortState. No port tells 0.
constexpr unsigned kPortIsDown = 1;
constexpr unsigned kPortIsActive = 4;

Guid usable_local_port(const SnapshotOptions& options) {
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
    const bool is_down = port.state <= kPortIsDown;
    const Guid guid{be64toh(port.port_guid)};
    umad_release_port(&port);
    if (is_ethernet || is_down) {
        throw Error("{} is {}; name another with -C and -P", name, is_ethernet ? "an Ethernet port" : "down");
    }
    return guid;
}

Attribute attribute_at(const std::uint8_t* bytes) {
    Attribute attribute{};
    std::copy_n(bytes, attribute.size(), attribute.begin());
    return attribute;
}

ib_portid_t one_hop_on(ib_portid_t route, int port) {
    if (route.drpath.cnt + 1 < IB_SUBNET_PATH_HOPS_MAX) route.drpath.p[++route.drpath.cnt] = port;
    return route;
}

void warn_of_inactive_links(const FabricPlan& plan, Warnings& warnings) {
    const auto first = std::ranges::find(plan.cables, false, &Cable::active);
    if (first == plan.cables.end()) return;
    warnings.push_back(fmt::format(
        "{} up but not Active, first {} to {}; no data passes there until a subnet manager activates it",
        counted(std::ranges::count(plan.cables, false, &Cable::active), "link is", "links are"),
        cable_end_name(plan, first->a), cable_end_name(plan, first->b)));
}

}  // namespace

Discovery::Discovery(const SnapshotOptions& options) {
    const Guid local_port = usable_local_port(options);
    // libibnetdisc drops a query that fails, and with it all that lies behind.
    for (int round = 0; round < kMostDiscoveries; ++round) {
        discover(options, local_port);
        const SmpPort smp(options);  // tells why, if discovery could not open the port either
        if (nodes_.empty()) throw Error("the local port does not answer: {}", options.keys.advice());
        if (!ask_again(smp)) break;
    }
    const auto local_number = static_cast<Port>(fabric_->from_portnum);
    if (nodes_.size() == 1 && nodes_.front()->type != IB_NODE_SWITCH &&
        peer_of(NodeId{0}, local_number) == nullptr)
        throw Error("nothing answers at the other end of the local port's cable: {}", options.keys.advice());
}

void Discovery::discover(const SnapshotOptions& options, Guid local_port) {
    ibnd_config_t config{};
    config.timeout_ms = options.timeout_ms;
    config.mkey = options.keys.of(local_port);
    config.flags = IBND_CONFIG_MLX_EPI;  // tells FDR10 from QDR
    std::string adapter = options.adapter;
    fabric_.reset(
        ibnd_discover_fabric(adapter.empty() ? nullptr : adapter.data(), options.port, nullptr, &config));
    nodes_.clear();
    port_infos_.clear();
    for (ibnd_node_t* node = fabric_ ? fabric_->nodes : nullptr; node != nullptr; node = node->next)
        nodes_.push_back(node);
    std::sort(nodes_.begin(), nodes_.end(), [](const auto* a, const auto* b) { return a->guid < b->guid; });
    for (NodeId id{0}; id < nodes_.size(); ++id) {
        for (int number = 0; number <= nodes_[id]->numports; ++number) {
            const ibnd_port_t* port = nodes_[id]->ports[number];
            // A port that was only seen from its peer is all zeros.
            const Attribute info = port != nullptr ? attribute_at(port->info) : Attribute{};
            if (info != Attribute{}) port_infos_[{id, static_cast<Port>(number)}] = info;
        }
    }
}

bool Discovery::ask_again(const SmpPort& smp) {
    bool has_more = false;
    for (NodeId id{0}; id < nodes_.size(); ++id) {
        ibnd_node_t& node = *nodes_[id];
        const bool is_switch = node.type == IB_NODE_SWITCH;
        bool is_silent = false;  // each further question would cost its timeouts
        for (int number = is_switch ? 0 : 1; number <= node.numports; ++number) {
            const Port port = static_cast<Port>(number);
            if (!is_switch && node.ports[number] == nullptr) continue;
            if (port_info(id, port) == nullptr && !is_silent) {
                const Reply reply = smp.get(target(id, port), IB_ATTR_PORT_INFO, number);
                if (reply.kind == Answer::Given) port_infos_[{id, port}] = reply.data;
                is_silent = is_switch && number == 0 && reply.kind == Answer::None;
            }
            if (!has_more && leads_to_silence(id, port)) {
                const Target beyond{one_hop_on(node.path_portid, number), target(id, port).guid};
                has_more = smp.get(beyond, IB_ATTR_NODE_INFO, 0).kind == Answer::Given;
            }
        }
        if (node.nodedesc[0] == '\0' && !is_silent) {
            const Reply reply = smp.get(target(id, Port{0}), IB_ATTR_NODE_DESC, 0);
            std::memcpy(node.nodedesc, reply.data.data(), reply.data.size());
        }
    }
    return has_more;
}

const Attribute* Discovery::port_info(NodeId id, Port port) const {
    const auto found = port_infos_.find({id, port});
    return found == port_infos_.end() ? nullptr : &found->second;
}

const ibnd_port_t* Discovery::peer_of(NodeId id, Port port) const {
    const ibnd_port_t* near = nodes_[id]->ports[raw(port)];
    return near == nullptr ? nullptr : near->remoteport;
}

bool Discovery::leads_to_silence(NodeId id, Port port) const {
    const Attribute* info = port_info(id, port);
    return port != Port{0} && info != nullptr && attribute_field(*info, IB_PORT_STATE_F) > kPortIsDown &&
           peer_of(id, port) == nullptr;
}

// An adapter answers for the port that it is asked through, so the way leads over that port's own cable.
Target Discovery::target(NodeId id, Port port) const {
    ibnd_node_t& node = *nodes_[id];
    const ibnd_port_t* peer = node.type == IB_NODE_SWITCH ? nullptr : peer_of(id, port);
    if (peer == nullptr || peer->node->type != IB_NODE_SWITCH)
        return {node.path_portid, Guid{mad_get_field64(node.info, 0, IB_NODE_PORT_GUID_F)}};
    return {one_hop_on(peer->node->path_portid, peer->portnum), Guid{node.ports[raw(port)]->guid}};
}

Node Discovery::node_of(NodeId id) const {
    ibnd_node_t& found = *nodes_[id];
    Node node{.kind = found.type == IB_NODE_SWITCH ? NodeKind::Switch
                      : found.type == IB_NODE_CA   ? NodeKind::Adapter
                                                   : NodeKind::Router,
              .guid = Guid{found.guid},
              .system_guid = Guid{mad_get_field64(found.info, 0, IB_NODE_SYSTEM_GUID_F)},
              .description = {found.nodedesc, strnlen(found.nodedesc, IB_SMP_DATA_SIZE)},
              .port_count = static_cast<unsigned>(found.numports)};
    const auto add_address = [&](Port port, Guid guid) {
        Address& address = node.addresses.emplace_back(Address{port, guid});
        const Attribute* info = port_info(id, port);
        const unsigned lid = info != nullptr ? attribute_field(*info, IB_PORT_LID_F) : 0;
        if (lid == 0 || lid > kMaxUnicastLid) return;
        address.lid = static_cast<Lid>(lid);
        address.lmc = attribute_field(*info, IB_PORT_LMC_F);
    };
    if (node.kind == NodeKind::Switch) add_address(Port{0}, target(id, Port{0}).guid);
    for (int number = 1; node.kind != NodeKind::Switch && number <= found.numports; ++number) {
        const ibnd_port_t* peer = peer_of(id, static_cast<Port>(number));
        if (peer != nullptr && peer != found.ports[number])
            add_address(static_cast<Port>(number), Guid{found.ports[number]->guid});
    }
    return node;
}

// From whichever ends have told.
Cable Discovery::cable_between(CableEnd a, CableEnd b) const {
    Cable cable{.a = a, .b = b, .rate = {.speed = SignallingRate::Unknown}};
    std::optional<std::uint8_t> vls;
    for (const auto& [id, port] : {a, b}) {
        const Attribute* info = port_info(id, port);
        if (info == nullptr) continue;
        vls = std::min(vls.value_or(kMaxDataVls), vls_of_code(attribute_field(*info, IB_PORT_OPER_VLS_F)));
        cable.active &= attribute_field(*info, IB_PORT_STATE_F) >= kPortIsActive;
        const Attribute* capable = nodes_[id]->type == IB_NODE_SWITCH ? port_info(id, Port{0}) : info;
        if (capable == nullptr || cable.rate.is_known()) continue;
        const Attribute vendor = attribute_at(nodes_[id]->ports[raw(port)]->ext_info);
        cable.rate = active_rate(*info, *capable,
                                 (attribute_field(vendor, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F) & 1) != 0);
    }
    cable.vls = vls.value_or(cable.vls);
    return cable;
}

FabricPlan Discovery::plan(Warnings& warnings) const {
    FabricPlan plan;
    std::unordered_map<const ibnd_node_t*, NodeId> ids;
    for (NodeId id{0}; id < nodes_.size(); ++id) {
        ids[nodes_[id]] = id;
        plan.nodes.push_back(node_of(id));
    }
    for (NodeId id{0}; id < nodes_.size(); ++id) {
        for (int number = 1; number <= nodes_[id]->numports; ++number) {
            const CableEnd near{id, static_cast<Port>(number)};
            const ibnd_port_t* peer = peer_of(id, near.port);
            if (peer == nullptr) continue;
            const CableEnd far{ids[peer->node], static_cast<Port>(peer->portnum)};
            if (far == near) {
                warnings.push_back(cable_end_name(plan, near) +
                                   " is its own peer, as with a loopback plug, and is left out");
            } else if (std::pair(near.node, near.port) < std::pair(far.node, far.port)) {
                plan.cables.push_back(cable_between(near, far));
            }
        }
    }
    warn_of_inactive_links(plan, warnings);
    return plan;
}

}  // namespace ibweave
