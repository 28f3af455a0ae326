#include "fabric/fabric.h"

#include <algorithm>
#include <bitset>

#include "base/error.h"
#include "fabric/names.h"

namespace ibweave {
namespace {

void check_nodes(const FabricPlan& plan) {
    std::vector<Guid> guids;
    for (const Node& node : plan.nodes) {
        if (node.port_count > kMaxPorts) {
            throw Error("{} has {} ports, above the limit of {}; correct its port count", node_name(node),
                        node.port_count, kMaxPorts);
        }
        guids.push_back(node.guid);
    }
    std::sort(guids.begin(), guids.end());
    if (const auto twin = std::adjacent_find(guids.begin(), guids.end()); twin != guids.end()) {
        throw Error("two nodes have GUID {}; give each its own", guid_text(*twin));
    }
}

void check_cables(const FabricPlan& plan) {
    std::vector<std::bitset<kMaxPorts + 1>> cabled(plan.nodes.size());
    for (const Cable& cable : plan.cables) {
        for (const CableEnd& end : {cable.a, cable.b}) {
            if (end.node >= plan.nodes.size())
                throw Error("a cable leads to no node; describe both its ends");
            const Node& node = plan.nodes[end.node];
            const unsigned port = raw(end.port);
            if (port == 0 || port > node.port_count) {
                throw Error("{} has ports 1 to {}, but a cable at port {}; correct one of the two",
                            node_name(node), node.port_count, port);
            }
            if (cabled[end.node][port]) {
                throw Error("{} port {} has two cables; remove one", node_name(node), port);
            }
            cabled[end.node][port] = true;
            if (cable.rate.width == 0 || cable.vls == 0 || cable.vls > kMaxDataVls) {
                throw Error("{} port {} needs a width of at least 1x and 1 to {} data VLs; correct the link",
                            node_name(node), port, kMaxDataVls);
            }
        }
    }
}

EndpointKind kind_of(const Node& node) {
    if (node.kind == NodeKind::Switch) return EndpointKind::Switch;
    const bool is_sharp = node.description.find(kServiceMark) != std::string::npos;
    return is_sharp ? EndpointKind::Service : EndpointKind::Host;
}

}  // namespace

Fabric::Fabric(FabricPlan plan) : plan_(std::move(plan)) {
    check_nodes(plan_);
    check_cables(plan_);
    index_switches();
    index_cables();
    index_endpoints();
    index_components();
}

SwitchId Fabric::find_switch(Guid node_guid) const {
    const auto found = std::partition_point(switches_.begin(), switches_.end(),
                                            [&](const Switch& at) { return at.guid < node_guid; });
    return found != switches_.end() && found->guid == node_guid ? SwitchId(found - switches_.begin()) : kNone;
}

EndpointId Fabric::find_endpoint(Guid port_guid) const {
    const auto found = std::lower_bound(endpoint_by_guid_.begin(), endpoint_by_guid_.end(),
                                        std::pair<Guid, EndpointId>{port_guid, 0});
    return found != endpoint_by_guid_.end() && found->first == port_guid ? found->second : kNone;
}

void Fabric::index_switches() {
    for (NodeId id{0}; id < plan_.nodes.size(); ++id) {
        const Node& node = plan_.nodes[id];
        if (node.kind != NodeKind::Switch) continue;
        switches_.push_back({.node = id, .guid = node.guid, .port_count = node.port_count});
    }
    if (switches_.size() > kMaxSwitches) {
        throw Error("the fabric has {} switches, above the limit of {}; split it into subnets",
                    switches_.size(), kMaxSwitches);
    }
    std::sort(switches_.begin(), switches_.end(),
              [](const Switch& a, const Switch& b) { return a.guid < b.guid; });
    for (SwitchId id{0}; id < switches_.size(); ++id) {
        switches_[id].first_channel = channels_.next_id();
        for (unsigned port = 0; port <= switches_[id].port_count; ++port) {
            channels_.push_back({.from = id, .port = static_cast<Port>(port)});
        }
    }
}

void Fabric::index_cables() {
    std::vector<SwitchId> switch_of(plan_.nodes.size(), kNone);
    for (SwitchId id{0}; id < switches_.size(); ++id) switch_of[switches_[id].node] = id;
    const auto attach = [&](CableId id, const CableEnd& near, const CableEnd& far) {
        if (switch_of[near.node] == kNone) return;
        Channel& channel = channels_[channel_id(switch_of[near.node], near.port)];
        channel.cable = id;
        channel.peer_port = far.port;
        channel.to = switch_of[far.node];
        if (channel.joins_switches()) channel.reverse = channel_id(channel.to, far.port);
    };
    for (CableId id{0}; id < plan_.cables.size(); ++id) {
        const Cable& cable = plan_.cables[id];
        attach(id, cable.a, cable.b);
        attach(id, cable.b, cable.a);
        if (switch_of[cable.a.node] == kNone && switch_of[cable.b.node] == kNone) switchless_host_count_ += 2;
    }
}

void Fabric::index_endpoints() {
    for (ChannelId id{0}; id < channels_.size(); ++id) {
        const Channel& channel = channels_[id];
        Switch& at = switches_[channel.from];
        if (channel.port == Port{0}) {
            at.self = endpoints_.next_id();
            add_endpoint(at.node, Port{0}, id);
        } else if (channel.cable != kNone && !channel.joins_switches()) {
            const Cable& cable = plan_.cables[channel.cable];
            add_endpoint(cable.a.node == at.node ? cable.b.node : cable.a.node, channel.peer_port, id);
        }
    }
    std::sort(endpoint_by_guid_.begin(), endpoint_by_guid_.end());
    const auto twin = std::adjacent_find(endpoint_by_guid_.begin(), endpoint_by_guid_.end(),
                                         [](const auto& a, const auto& b) { return a.first == b.first; });
    if (twin != endpoint_by_guid_.end()) {
        throw Error("{} and {} have the same port GUID; give each its own",
                    endpoint_name(*this, twin->second), endpoint_name(*this, (twin + 1)->second));
    }
}

void Fabric::add_endpoint(NodeId node_id, Port node_port, ChannelId channel) {
    const Node& node = plan_.nodes[node_id];
    const auto address = std::find_if(node.addresses.begin(), node.addresses.end(),
                                      [&](const Address& at) { return at.port == node_port; });
    if (address == node.addresses.end()) {
        throw Error("{} port {} has no port GUID; describe the port", node_name(node), raw(node_port));
    }
    if (address->lmc > kMaxLmc || raw(address->lid) + (1U << address->lmc) - 1 > kMaxUnicastLid) {
        throw Error(
            "{} port {} has LID {} and LMC {}, but unicast LIDs end at {} and LMC at {}; correct them",
            node_name(node), raw(node_port), raw(address->lid), address->lmc, kMaxUnicastLid, kMaxLmc);
    }
    const EndpointId id = endpoints_.next_id();
    const Endpoint& endpoint =
        endpoints_.emplace_back(Endpoint{.kind = kind_of(node),
                                         .node = node_id,
                                         .node_port = node_port,
                                         .guid = address->guid,
                                         .lid = address->lid,
                                         .lid_count = address->lid == kNoLid ? 0 : 1U << address->lmc,
                                         .at = channels_[channel].from,
                                         .switch_port = channels_[channel].port});
    channels_[channel].endpoint = id;
    ++switches_[endpoint.at].endpoint_count;
    if (endpoint.is_host()) {
        ++switches_[endpoint.at].host_count;
        hosts_.push_back(id);
    }
    endpoint_by_guid_.emplace_back(endpoint.guid, id);
    for (unsigned offset = 0; offset < endpoint.lid_count; ++offset) {
        const unsigned lid = raw(endpoint.lid_at(offset));
        if (lid >= endpoint_by_lid_.size()) endpoint_by_lid_.resize(lid + 1, kNone);
        if (endpoint_by_lid_[lid] != kNone) {
            throw Error("{} and {} both have LID {}; let the subnet manager reassign LIDs",
                        endpoint_name(*this, endpoint_by_lid_[lid]), endpoint_name(*this, id), lid);
        }
        endpoint_by_lid_[lid] = id;
    }
}

void Fabric::index_components() {
    std::vector<bool> seen(switches_.size());
    for (SwitchId first{0}; first < switches_.size(); ++first) {
        if (seen[first]) continue;
        seen[first] = true;
        for (std::vector<SwitchId> todo{first}; !todo.empty();) {
            const SwitchId at = todo.back();
            todo.pop_back();
            switches_[at].component = component_count_;
            for (const Channel& channel : ports(at)) {
                if (!channel.joins_switches() || seen[channel.to]) continue;
                seen[channel.to] = true;
                todo.push_back(channel.to);
            }
        }
        ++component_count_;
    }
}

Fabric with_unhealthy(const Fabric& fabric, const std::vector<CableId>& cables) {
    if (cables.empty()) return fabric;
    FabricPlan plan = fabric.plan();
    for (const CableId cable : cables) plan.cables[cable].healthy = false;
    return Fabric(std::move(plan));
}

}  // namespace ibweave
