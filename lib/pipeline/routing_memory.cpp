#include "pipeline/routing_memory.h"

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

std::shared_ptr<const RoutedFabric> route_again(const Fabric& fabric, const Engine& engine,
                                                const Request& request,
                                                const std::shared_ptr<const RoutedFabric>& last) {
    if (!last)
        return std::make_shared<RoutedFabric>(
            RoutedFabric{fabric, std::string(engine.name), request, route(fabric, engine, request)});
    if (last->engine == engine.name && last->request == request && last->fabric.plan() == fabric.plan())
        return last;
    // New roles or more layers call for other routes, however well the old ones work.
    const bool same_aims =
        shared_roles(fabric, request.roles, last->fabric) ==
            shared_roles(last->fabric, last->request.roles, fabric) &&
        (request.vl_allowance().layers(fabric) == 1 || last->request.vl_allowance().layers(last->fabric) > 1);
    const Previous previous{last->fabric, last->routing.tables.unicast, last->routing.path_sl_plan.get(),
                            same_aims};
    return std::make_shared<RoutedFabric>(
        RoutedFabric{fabric, std::string(engine.name), request, route(fabric, engine, request, &previous)});
}

ForwardingTables surviving_entries(const RoutedFabric& last, const Fabric& fabric) {
    const FabricMatch was(fabric, last.fabric, MatchKey::PortGuid);
    ForwardingTables tables = was.carry(last.routing.tables.unicast);
    for (std::size_t number = 0; number < tables.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
            const Port port = tables.port(at, lid);
            const bool survives = was.lid(lid) == lid && raw(port) <= fabric.switches()[at].port_count &&
                                  was.channels[fabric.channel_id(at, port)] != kNone;
            if (!survives) tables.set(at, lid, kNoPort);
        }
    }
    return tables;
}

}  // namespace ibweave
