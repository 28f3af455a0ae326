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

// In the parts that both fabrics have: a host that is switched off changes no role.
bool has_the_same_roles(const Problem& problem, const Previous& previous) {
    if (previous.state == nullptr) return true;
    const FabricMatch was(problem.fabric(), previous.fabric), is(previous.fabric, problem.fabric());
    return problem.roles.matched(was) == previous.state->roles.matched(is).matched(was);
}

}  // namespace ibweave
