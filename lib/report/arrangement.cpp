#include "report/arrangement.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "fabric/names.h"
#include "graph/search.h"

namespace ibweave::report {

std::vector<Trunk> find_trunks(const Fabric& fabric) {
    std::map<std::pair<SwitchId, SwitchId>, std::vector<ChannelId>> by_ends;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.joins_switches() && id < channel.reverse)
            by_ends[{channel.from, channel.to}].push_back(id);
    }
    std::vector<Trunk> trunks;
    trunks.reserve(by_ends.size());
    for (auto& [ends, channels] : by_ends) trunks.push_back({ends.first, ends.second, std::move(channels)});
    return trunks;
}

std::string without_model(std::string_view description) {
    if (!description.starts_with("MF0;")) return std::string(description);
    if (description.ends_with("/U1")) description.remove_suffix(3);
    std::string name(description.substr(4));
    if (const std::size_t model = name.find(':'); model != std::string::npos) {
        name.erase(model, name.find('/', model) - model);
    }
    return name;
}

bool is_nameless(std::string_view description) {
    return description.empty() || description.ends_with("Mellanox Technologies");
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

std::vector<SwitchId> switches_by_name(const Fabric& fabric) {
    std::vector<SwitchId> order(fabric.switches().size());
    std::iota(order.begin(), order.end(), SwitchId{0});
    std::stable_sort(order.begin(), order.end(), [&](SwitchId a, SwitchId b) {
        return in_name_order(fabric.switch_node(a).description, fabric.switch_node(b).description);
    });
    return order;
}

unsigned top_level(const Shape& shape) {
    return shape.level.empty() ? 0 : *std::max_element(shape.level.begin(), shape.level.end());
}

std::vector<unsigned> pieces_within(const Fabric& fabric, const Shape& shape, unsigned lowest,
                                    unsigned highest) {
    std::vector<unsigned> piece(fabric.switches().size(), kNone);
    unsigned piece_count = 0;
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    const auto reach = [&](SwitchId, SwitchId id) {
        if (piece[id] != kNone || shape.level[id] < lowest || shape.level[id] > highest) return Meeting::Pass;
        piece[id] = piece_count;
        return Meeting::Enter;
    };
    for (const SwitchId start : switches_by_name(fabric)) {
        if (reach(start, start) == Meeting::Pass) continue;
        std::vector<SwitchId> queue{start};
        breadth_first(graph, queue, reach);
        ++piece_count;
    }
    return piece;
}

}  // namespace ibweave::report
