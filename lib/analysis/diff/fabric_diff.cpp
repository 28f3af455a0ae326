#include "analysis/diff/fabric_diff.h"

#include <algorithm>
#include <map>
#include <set>

#include "fabric/fabric_match.h"

namespace ibweave {
namespace {

using PortKey = std::pair<Guid, Port>;
using CableKey = std::pair<PortKey, PortKey>;

CableKey cable_key(const FabricPlan& plan, CableId id) {
    const Cable& cable = plan.cables[id];
    const PortKey a{plan.nodes[cable.a.node].guid, cable.a.port},
        b{plan.nodes[cable.b.node].guid, cable.b.port};
    return std::minmax(a, b);
}

std::map<CableKey, CableId> cables_by_key(const FabricPlan& plan) {
    std::map<CableKey, CableId> cables;
    for (CableId id{0}; id < plan.cables.size(); ++id) cables.emplace(cable_key(plan, id), id);
    return cables;
}

std::vector<NodeId> nodes_only_in(const FabricPlan& one, const FabricPlan& other) {
    std::set<Guid> known;
    for (const Node& node : other.nodes) known.insert(node.guid);
    std::vector<NodeId> only_here;
    for (NodeId id{0}; id < one.nodes.size(); ++id) {
        if (!known.contains(one.nodes[id].guid)) only_here.push_back(id);
    }
    return only_here;
}

}  // namespace

FabricDiff diff_fabrics(const Fabric& before, const Fabric& after) {
    FabricDiff diff;
    diff.nodes_lost = nodes_only_in(before.plan(), after.plan());
    diff.nodes_gained = nodes_only_in(after.plan(), before.plan());
    std::map<CableKey, CableId> unmatched = cables_by_key(after.plan());
    for (const auto& [key, id] : cables_by_key(before.plan())) {
        const auto match = unmatched.extract(key);
        if (match.empty()) {
            diff.cables_lost.push_back(id);
        } else if (before.plan().cables[id].rate != after.plan().cables[match.mapped()].rate) {
            diff.rates_changed.emplace_back(id, match.mapped());
        }
    }
    for (const auto& [key, id] : unmatched) diff.cables_gained.push_back(id);
    const std::vector<EndpointId> now = FabricMatch(before, after).endpoints;
    for (EndpointId id{0}; id < now.size(); ++id) {
        diff.lids_reassigned +=
            now[id] != kNone && before.endpoints()[id].lid != after.endpoints()[now[id]].lid;
    }
    return diff;
}

}  // namespace ibweave
