#include "pipeline/surviving_routes.h"

#include <algorithm>

#include "fabric/fabric_match.h"

namespace ibweave {
namespace {

ForwardingTables surviving_entries(const InForce& held, const Fabric& fabric, const FabricMatch& was) {
    ForwardingTables tables = held.tables.unicast;
    for (std::size_t number = 0; number < tables.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
            const Port port = tables.port(at, lid);
            const bool survives = was.lid(lid) == lid && raw(port) <= fabric.switches()[at].port_count &&
                                  was.channels[fabric.channel_id(at, port)] != kNone;
            if (!survives && !held.hindrances.is_fixed(at)) tables.set(at, lid, kNoPort);
        }
    }
    return tables;
}

// As the switches will hold them: OpenSM masks the VLs that a link has lost.
Sl2VlTables surviving_maps(const RoutedFabric& last, const Fabric& fabric, const InForce& held) {
    if (last.routing.tables.sl2vl.empty()) return {};
    Sl2VlTables maps = held.maps_toward(
        fabric, last.routing.vl_plan.tables(fabric, TurnRule(SwitchGraph::cabled(fabric), 1)));
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        const Channel& channel = fabric.channels()[out];
        if (channel.cable == kNone) continue;
        for (const Channel& in : fabric.ports(channel.from))
            maps.set_turn(in.port, out, masked(maps.turn(in.port, out), fabric.cable_of(out).vls));
    }
    return maps;
}

// Until host traffic has none, or only one among fixed switches. Returns the verdict.
Verdict cut_credit_loops(const Fabric& fabric, Tables& tables, const Hindrances& hindrances,
                         unsigned threads) {
    while (true) {
        Verdict verdict = verify(fabric, tables, threads);
        CreditLoop loop = verdict.hosts.credit_loop;
        std::erase_if(loop, [&](const ChannelVl& on) {
            return hindrances.is_fixed(fabric.channels()[on.channel].from);
        });
        if (loop.empty()) return verdict;
        // At its narrowest cable, where layers may have merged.
        const auto vls = [&](const ChannelVl& on) { return fabric.cable_of(on.channel).vls; };
        const Channel& cut = fabric.channels()[std::ranges::min(loop, {}, vls).channel];
        for (std::size_t number = 0; number < tables.unicast.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            if (tables.unicast.port(cut.from, lid) == cut.port) tables.unicast.set(cut.from, lid, kNoPort);
        }
    }
}

}  // namespace

RoutedFabric surviving_routes(const RoutedFabric& last, const Fabric& fabric, const InForce& in_force) {
    Routing routing;
    routing.topology = "a fabric that it cannot route";
    routing.method = "what is left of the last good tables";
    routing.tables = {surviving_entries(in_force, fabric, FabricMatch(fabric, last.fabric)),
                      surviving_maps(last, fabric, in_force)};
    if (last.routing.tables.path_sl)
        routing.tables.path_sl = PathSlPlan(fabric, last.routing.state.path_sl_keys);
    routing.vl_plan = last.routing.vl_plan;
    routing.backbone = last.routing.backbone.carried(fabric, FabricMatch(last.fabric, fabric));
    routing.verdict =
        cut_credit_loops(fabric, routing.tables, in_force.hindrances, last.request.options.threads);
    if (Stage stage = stage_between(in_force.tables.unicast, routing.tables.unicast, Stage::Kind::Blank);
        !stage.writes.empty()) {
        routing.update.plan.stages.push_back(std::move(stage));
        const Tables from{in_force.tables.unicast, routing.tables.sl2vl};
        routing.update.verdict =
            check_plan({fabric, from, routing.tables, in_force.hindrances}, routing.update.plan);
        // Only that takes a route that works.
        routing.update.plan.begins_with_loop = routing.update.verdict.dark_pairs > 0;
    }
    return {fabric, last.engine, last.request, std::move(routing), true};
}

}  // namespace ibweave
