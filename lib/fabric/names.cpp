#include "fabric/names.h"

#include <fmt/format.h>

#include <cstring>

namespace ibweave {

bool in_name_order(const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
}

bool is_nameless(std::string_view description) {
    return description.empty() || description.ends_with("Mellanox Technologies");
}

std::string guid_text(Guid guid) {
    return fmt::format("0x{:016x}", raw(guid));
}

std::string node_name(const Node& node) {
    return fmt::format("\"{}\" ({})", printable(node.description), guid_text(node.guid));
}

std::string switch_name(const Fabric& fabric, SwitchId id) {
    return node_name(fabric.switch_node(id));
}

std::string endpoint_name(const Fabric& fabric, EndpointId id) {
    return fmt::format("\"{}\" ({})", printable(fabric.endpoint_node(id).description),
                       guid_text(fabric.endpoints()[id].guid));
}

std::string port_words(const Node& node, Port port) {
    const auto label = node.port_labels.find(port);
    if (label == node.port_labels.end()) return fmt::format("port {}", raw(port));
    return fmt::format("port {} [{}]", raw(port), printable(label->second));
}

std::string cable_end_name(const FabricPlan& plan, CableEnd end) {
    return fmt::format("{} {}", node_name(plan.nodes[end.node]), port_words(plan.nodes[end.node], end.port));
}

std::string port_name(const Fabric& fabric, ChannelId id) {
    const Channel& channel = fabric.channels()[id];
    return cable_end_name(fabric.plan(), {fabric.switches()[channel.from].node, channel.port});
}

std::string cable_name(const Fabric& fabric, CableId id) {
    const FabricPlan& plan = fabric.plan();
    CableEnd a = plan.cables[id].a, b = plan.cables[id].b;
    if (plan.nodes[b.node].guid < plan.nodes[a.node].guid) std::swap(a, b);
    return fmt::format("{} to {}", cable_end_name(plan, a), cable_end_name(plan, b));
}

}  // namespace ibweave
