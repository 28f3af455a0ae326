#include "cabling/parts.h"

#include <fmt/format.h>

#include "fabric/listed_guids.h"
#include "fabric/names.h"

namespace ibweave::cabling {

std::string without_model(std::string_view description) {
    if (!description.starts_with("MF0;")) return std::string(description);
    if (description.ends_with("/U1")) description.remove_suffix(3);
    std::string name(description.substr(4));
    if (const std::size_t model = name.find(':'); model != std::string::npos) {
        name.erase(model, name.find('/', model) - model);
    }
    return name;
}

SwitchId switch_of(const Fabric& fabric, NodeId node) {
    const Node& found = fabric.plan().nodes[node];
    return found.kind == NodeKind::Switch ? fabric.find_switch(found.guid) : SwitchId(kNone);
}

std::pair<CableEnd, CableEnd> switch_first(const FabricPlan& plan, CableId id) {
    const Cable& cable = plan.cables[id];
    const Node &a = plan.nodes[cable.a.node], &b = plan.nodes[cable.b.node];
    const bool are_alike = (a.kind == NodeKind::Switch) == (b.kind == NodeKind::Switch);
    const bool b_leads = are_alike ? in_name_order(b.description, a.description) : b.kind == NodeKind::Switch;
    return b_leads ? std::pair(cable.b, cable.a) : std::pair(cable.a, cable.b);
}

std::string node_words(const Node& node) {
    return is_from_list(node.guid) ? fmt::format("\"{}\"", printable(node.description)) : node_name(node);
}

std::string end_words(const FabricPlan& plan, CableEnd end) {
    const Node& node = plan.nodes[end.node];
    return node_words(node) + (end.port == kNoPort ? ", port unknown" : " " + port_words(node, end.port));
}

std::string cable_words(const FabricPlan& plan, CableId id) {
    const auto [from, to] = switch_first(plan, id);
    return fmt::format("{} to {}", end_words(plan, from), end_words(plan, to));
}

std::string rate_words(LinkRate rate) {
    return rate.is_known() ? rate.name() : fmt::format("{}x, unknown speed", rate.width);
}

}  // namespace ibweave::cabling
