#include "pipeline/routing_memory.h"

namespace ibweave {
namespace {

// The roles by GUID, of the ports that both fabrics have: a host that is switched off changes no role.
std::vector<Guid> shared_roles(const Fabric& fabric, const Roles& roles, const Fabric& other) {
    std::vector<EndpointId> roots;
    for (const SwitchId root : roles.roots) roots.push_back(fabric.switches()[root].self);
    std::vector<Guid> guids;
    for (const std::vector<EndpointId>& list : {roots, roles.compute, roles.io, roles.routed_first}) {
        for (const EndpointId id : list) {
            const Guid guid = fabric.endpoints()[id].guid;
            if (other.find_endpoint(guid) != kNone) guids.push_back(guid);
        }
        guids.push_back(Guid{});
    }
    return guids;
}

bool leads_to_the_same(const Fabric& fabric, const Channel& channel, const Fabric& other,
                       const Channel& before) {
    if (channel.joins_switches() && before.joins_switches()) {
        return fabric.switches()[channel.to].guid == other.switches()[before.to].guid &&
               channel.peer_port == before.peer_port;
    }
    return channel.endpoint != kNone && before.endpoint != kNone &&
           fabric.endpoints()[channel.endpoint].guid == other.endpoints()[before.endpoint].guid;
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
    ForwardingTables tables(fabric);
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        const SwitchId was = last.fabric.find_switch(fabric.switches()[at].guid);
        if (was == kNone || last.fabric.switches()[was].port_count != fabric.switches()[at].port_count)
            continue;
        for (const Endpoint& endpoint : fabric.endpoints()) {
            for (unsigned offset = 0; offset < endpoint.lid_count; ++offset) {
                const Lid lid = endpoint.lid_at(offset);
                const EndpointId owner = last.fabric.endpoint_of(lid);
                const Port port = last.routing.tables.unicast.port(was, lid);
                if (port == kNoPort || last.fabric.endpoints()[owner].guid != endpoint.guid) continue;
                if (leads_to_the_same(fabric, fabric.channel(at, port), last.fabric,
                                      last.fabric.channel(was, port)))
                    tables.set(at, lid, port);
            }
        }
    }
    return tables;
}

}  // namespace ibweave
