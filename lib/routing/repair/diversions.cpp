#include "routing/repair/diversions.h"

#include <algorithm>
#include <utility>

#include "routing/repair/tree_audit.h"

namespace ibweave {
namespace {

unsigned hops_in_tree(const SwitchGraph& graph, ConstTree tree, SwitchId from, SwitchId destination) {
    unsigned hops = 0;
    for (; from != destination && from != kNone && hops <= kMaxSwitchHops; ++hops)
        from = next_switch(graph, from, tree[from]);
    return hops;
}

}  // namespace

bool try_to_divert(const SwitchGraph& graph, const TurnRule& rule, Tree tree, SwitchId destination,
                   SwitchId at, Port port) {
    if (at == destination || next_switch(graph, at, port) == kNone) return false;
    const unsigned hops = hops_in_tree(graph, tree, at, destination);
    const Port old = std::exchange(tree[at], port);
    TreeAudit audit(graph);
    if (audit.inspect(tree, destination, &rule) == 0 && audit.is_sound(at) &&
        hops_in_tree(graph, tree, at, destination) <= Tuning().longest_detour(hops))
        return true;
    tree[at] = old;
    return false;
}

Stage divert(const SwitchGraph& graph, const TurnRule& rule, const std::vector<Diversion>& diversions,
             ForwardingTables& tables) {
    const Fabric& fabric = graph.fabric();
    Stage undoing{Stage::Kind::Move};
    for (const Diversion& diversion : diversions) {
        const SwitchId at = fabric.find_switch(diversion.at);
        const EndpointId host = fabric.find_endpoint(diversion.to);
        if (at == kNone || host == kNone || fabric.endpoints()[host].lid_count == 0) continue;
        const Endpoint& to = fabric.endpoints()[host];
        const Port old = tables.port(at, to.lid);
        if (try_to_divert(graph, rule, tables.toward(to.lid), to.at, at, diversion.port))
            undoing.writes.push_back({to.lid, old, at});
    }
    std::ranges::reverse(undoing.writes);
    return undoing;
}

}  // namespace ibweave
