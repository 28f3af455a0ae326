#include "pipeline/surviving_routes.h"

#include <algorithm>

#include "fabric/fabric_match.h"

namespace ibweave {
namespace {

ForwardingTables surviving_entries(ForwardingTables tables, const Fabric& fabric, const FabricMatch& was) {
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

// As the switches will hold them: OpenSM masks the VLs that a link has lost.
Sl2VlTables surviving_maps(const RoutedFabric& last, const Fabric& fabric) {
    if (last.routing.tables.sl2vl.empty()) return {};
    Sl2VlTables maps = carried_over(last.fabric, last.routing.tables, fabric, {}).sl2vl;
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        const Channel& channel = fabric.channels()[out];
        if (channel.cable == kNone) continue;
        for (const Channel& in : fabric.ports(channel.from))
            maps.set_turn(in.port, out, masked(maps.turn(in.port, out), fabric.cable_of(out).vls));
    }
    return maps;
}

// At its narrowest cable, where layers have merged.
void cut_loop(const Fabric& fabric, const CreditLoop& loop, ForwardingTables& tables) {
    const auto vls = [&](const ChannelVl& on) { return fabric.cable_of(on.channel).vls; };
    const Channel& cut = fabric.channels()[std::ranges::min(loop, {}, vls).channel];
    for (std::size_t number = 0; number < tables.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        if (tables.port(cut.from, lid) == cut.port) tables.set(cut.from, lid, kNoPort);
    }
}

}  // namespace

std::shared_ptr<const RoutedFabric> surviving_routes(const RoutedFabric& last, const Fabric& fabric,
                                                     const ForwardingTables* held) {
    const FabricMatch was(fabric, last.fabric);
    Routing routing;
    routing.topology = "a fabric that it cannot route";
    routing.method = "what is left of the last good tables";
    routing.tables = {
        surviving_entries(held != nullptr ? *held : was.carry(last.routing.tables.unicast), fabric, was),
        surviving_maps(last, fabric)};
    if (last.routing.tables.path_sl)
        routing.tables.path_sl = PathSlPlan(fabric, last.routing.state.path_sl_keys);
    routing.vl_plan = last.routing.vl_plan;
    routing.backbone = last.routing.backbone.carried(fabric, FabricMatch(last.fabric, fabric));
    while (true) {
        routing.verdict = verify(fabric, routing.tables, last.request.options.threads);
        if (routing.verdict.hosts.credit_loop.empty()) break;
        cut_loop(fabric, routing.verdict.hosts.credit_loop, routing.tables.unicast);
    }
    return std::make_shared<RoutedFabric>(
        RoutedFabric{fabric, last.engine, last.request, std::move(routing), true});
}

}  // namespace ibweave
