#include "pipeline/basis.h"

#include "fabric/fabric_match.h"

namespace ibweave {
namespace {

// Whether the lists are the same in the parts that both fabrics have: a host that is switched off changes no
// role.
template <class Id>
bool is_the_same(std::vector<Id> now, const ListBy<Id, Id>& was, std::vector<Id> before,
                 const ListBy<Id, Id>& is) {
    for (Id& id : now) id = was[id];
    std::erase(now, Id{kNone});
    std::erase_if(before, [&](Id id) { return is[id] == kNone; });
    return now == before;
}

}  // namespace

std::uint64_t fingerprint(const Fabric& fabric, const ForwardingTables& tables) {
    // FNV-1a. The value is stored, and std::hash may differ from one build to the next.
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const Switch& to : fabric.switches()) {
        const Lid lid = fabric.endpoints()[to.self].lid;
        if (lid == kNoLid) continue;
        for (const Port port : tables.toward(lid)) hash = (hash ^ raw(port)) * 0x100000001b3;
    }
    return hash;
}

bool has_the_same_aims(const Problem& problem, const TurnRule& fresh, const Previous& previous) {
    if (previous.basis == nullptr) return true;
    if (fresh.layer_count() > 1 && previous.basis->layers == 1) return false;
    const Roles &now = problem.roles, &before = previous.basis->roles;
    const FabricMatch was(problem.fabric(), previous.fabric), is(previous.fabric, problem.fabric());
    const auto has_the_same = [&](std::vector<EndpointId> Roles::*hosts) {
        return is_the_same(now.*hosts, was.endpoints, before.*hosts, is.endpoints);
    };
    return is_the_same(now.roots, was.switches, before.roots, is.switches) && has_the_same(&Roles::compute) &&
           has_the_same(&Roles::io) && has_the_same(&Roles::routed_first);
}

}  // namespace ibweave
