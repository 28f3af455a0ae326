#include "tests/support/sketch.h"

#include <algorithm>

#include "base/error.h"

namespace ibweave {

Sketch Sketch::tree(unsigned spines, unsigned leaves, unsigned hosts_per_leaf, unsigned parallel) {
    Sketch sketch;
    for (unsigned leaf = 0; leaf < leaves; ++leaf) sketch.hosts(fmt::format("L{}", leaf), hosts_per_leaf);
    for (unsigned leaf = 0; leaf < leaves; ++leaf) {
        for (unsigned uplink = 0; uplink < spines * parallel; ++uplink) {
            sketch.cable(fmt::format("L{}", leaf), fmt::format("S{}", uplink / parallel));
        }
    }
    return sketch;
}

Sketch Sketch::ring(unsigned switches, unsigned hosts_per_switch) {
    Sketch sketch;
    for (unsigned i = 0; i < switches; ++i) sketch.hosts(fmt::format("R{}", i), hosts_per_switch);
    for (unsigned i = 0; i < switches; ++i) {
        sketch.cable(fmt::format("R{}", i), fmt::format("R{}", (i + 1) % switches));
    }
    return sketch;
}

Sketch& Sketch::add_switch(const std::string& name) {
    node(name, NodeKind::Switch);
    return *this;
}

Sketch& Sketch::cable(const std::string& a, const std::string& b, LinkRate rate) {
    plan_.cables.push_back(
        {next_port(node(a, NodeKind::Switch)), next_port(node(b, NodeKind::Switch)), rate});
    return *this;
}

Sketch& Sketch::cut(const std::string& a, const std::string& b) {
    const auto found = std::find_if(plan_.cables.begin(), plan_.cables.end(), [&](const Cable& cable) {
        return std::minmax(plan_.nodes[cable.a.node].description, plan_.nodes[cable.b.node].description) ==
               std::minmax(a, b);
    });
    if (found == plan_.cables.end()) throw Error("no cable between {} and {}", a, b);
    plan_.cables.erase(found);
    return *this;
}

Sketch& Sketch::hosts(const std::string& at, unsigned count) {
    add_switch(at);
    const auto present = std::count_if(plan_.nodes.begin(), plan_.nodes.end(),
                                       [&](const Node& n) { return n.description.starts_with(at + "-h"); });
    for (unsigned i = 0; i < count; ++i) adapter(fmt::format("{}-h{}", at, present + i), at);
    return *this;
}

Sketch& Sketch::adapter(const std::string& description, const std::string& at) {
    const CableEnd near = next_port(node(at, NodeKind::Switch));
    const CableEnd far = next_port(node(description, NodeKind::Adapter));
    Node& added = plan_.nodes[far.node];
    added.addresses.push_back({far.port, static_cast<Guid>(raw(added.guid) + raw(far.port))});
    plan_.cables.push_back({near, far});
    return *this;
}

FabricPlan Sketch::plan(unsigned lmc) const {
    FabricPlan result = without(plan_, {}, {});
    assign_missing_lids(result, lmc);
    return result;
}

NodeId Sketch::node(const std::string& name, NodeKind kind) {
    for (NodeId id{0}; id < plan_.nodes.size(); ++id) {
        if (plan_.nodes[id].description == name) return id;
    }
    const auto guid = static_cast<Guid>(0x100000 + 0x100 * plan_.nodes.size());
    plan_.nodes.push_back({.kind = kind, .guid = guid, .system_guid = guid, .description = name});
    if (kind == NodeKind::Switch) plan_.nodes.back().addresses.push_back({Port{0}, guid});
    return NodeId(plan_.nodes.size() - 1);
}

CableEnd Sketch::next_port(NodeId id) {
    return {id, static_cast<Port>(++plan_.nodes[id].port_count)};
}

EndpointId endpoint_named(const Fabric& fabric, const std::string& name) {
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
        if (fabric.endpoint_node(id).description == name) return id;
    }
    throw Error("no node is named {}", name);
}

SwitchId switch_named(const Fabric& fabric, const std::string& name) {
    return fabric.endpoints()[endpoint_named(fabric, name)].at;
}

Lid lid_named(const Fabric& fabric, const std::string& name) {
    return fabric.endpoints()[endpoint_named(fabric, name)].lid;
}

ChannelId channel_between(const Fabric& fabric, const std::string& from, const std::string& to) {
    const SwitchId far = switch_named(fabric, to);
    for (const Channel& channel : fabric.ports(switch_named(fabric, from))) {
        if (channel.to == far) return fabric.channel_id(channel.from, channel.port);
    }
    throw Error("no cable between {} and {}", from, to);
}

}  // namespace ibweave
