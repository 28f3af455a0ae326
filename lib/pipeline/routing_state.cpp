#include "pipeline/routing_state.h"

#include "fabric/fabric_match.h"
#include "fabric/stable_hash.h"

namespace ibweave {

std::uint64_t fingerprint(const Fabric& fabric, const ForwardingTables& tables) {
    StableHash hash;
    for (const Switch& to : fabric.switches()) {
        const Lid lid = fabric.endpoints()[to.self].lid;
        if (lid == kNoLid) continue;
        hash.add(std::as_bytes(tables.toward(lid)));
    }
    return hash.value();
}

std::vector<ChannelId> branches_of(const Fabric& fabric, const MulticastBackbone& backbone,
                                   const TurnRule& rule) {
    std::vector<ChannelId> branches;
    std::vector<bool> has_grown(fabric.switches().size());
    for (const SwitchId at : rule.growth_order) {
        has_grown[at] = true;
        for (const Channel& port : fabric.ports(at)) {
            if (port.joins_switches() && has_grown[port.to] && backbone.has(fabric, port.reverse))
                branches.push_back(port.reverse);
        }
    }
    return branches;
}

std::vector<ChannelId> Previous::backbone_in(const Fabric& now) const {
    if (state == nullptr) return {};
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    if (!has_a_multicast_tree(graph, state->rule)) return {};
    std::vector<ChannelId> branches = branches_of(fabric, MulticastBackbone(graph, state->rule), state->rule);
    const FabricMatch is(fabric, now);
    for (ChannelId& id : branches) id = is.channels[id];
    std::erase(branches, ChannelId{kNone});
    return branches;
}

// In the parts that both fabrics have: a host that is switched off changes no role.
bool has_the_same_roles(const Problem& problem, const Previous& previous) {
    if (previous.state == nullptr) return true;
    const FabricMatch was(problem.fabric(), previous.fabric), is(previous.fabric, problem.fabric());
    return problem.roles.matched(was) == previous.state->roles.matched(is).matched(was);
}

}  // namespace ibweave
