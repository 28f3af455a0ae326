#include "pipeline/basis.h"

#include "fabric/fabric_match.h"

namespace ibweave {
namespace {

// The roles by GUID, of the ports that both fabrics have: a host that is switched off changes no role.
std::vector<Guid> shared_roles(const Fabric& fabric, const Roles& roles, const Fabric& other) {
    const FabricMatch match(fabric, other, MatchKey::PortGuid);
    std::vector<EndpointId> roots;
    for (const SwitchId root : roles.roots) roots.push_back(fabric.switches()[root].self);
    std::vector<Guid> guids;
    for (const std::vector<EndpointId>& list : {roots, roles.compute, roles.io, roles.routed_first}) {
        for (const EndpointId id : list) {
            if (match.endpoints[id] != kNone) guids.push_back(fabric.endpoints()[id].guid);
        }
        guids.push_back(Guid{});
    }
    return guids;
}

}  // namespace

bool has_the_same_aims(const Problem& problem, const Previous& previous) {
    if (previous.basis == nullptr) return true;
    return (problem.layers == 1 || previous.basis->layers > 1) &&
           shared_roles(problem.fabric(), problem.roles, previous.fabric) ==
               shared_roles(previous.fabric, previous.basis->roles, problem.fabric());
}

}  // namespace ibweave
