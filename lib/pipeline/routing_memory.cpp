#include "pipeline/routing_memory.h"

#include "fabric/fabric_match.h"

namespace ibweave {
std::shared_ptr<const RoutedFabric> route_again(const Fabric& fabric, const Engine& engine,
                                                const Request& request,
                                                const std::shared_ptr<const RoutedFabric>& last) {
    if (last && last->engine == engine.name && last->request == request &&
        last->fabric.plan() == fabric.plan())
        return last;
    std::optional<Previous> previous;
    if (last) previous.emplace(Previous{last->fabric, last->routing.tables.unicast, &last->routing.basis});
    Routing routing = route(fabric, engine, request, previous ? &*previous : nullptr);
    return std::make_shared<RoutedFabric>(
        RoutedFabric{fabric, std::string(engine.name), request, std::move(routing)});
}

ForwardingTables surviving_entries(const RoutedFabric& last, const Fabric& fabric) {
    const FabricMatch was(fabric, last.fabric);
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
