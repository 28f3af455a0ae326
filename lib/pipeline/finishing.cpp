#include "pipeline/finishing.h"

#include "pipeline/vl_assignment.h"
#include "routing/repair/fixed_switches.h"
#include "routing/repair/gaps.h"

namespace ibweave {
namespace {

void keep_fixed_maps(const Fabric& fabric, const InForce& held, Sl2VlTables& maps) {
    if (maps.empty()) return;
    const Sl2VlTables before = held.maps_toward(fabric, maps);
    for (const SwitchId at : held.hindrances.fixed) {
        for (const Channel& out : fabric.ports(at)) {
            const ChannelId id = fabric.channel_id(at, out.port);
            for (const Channel& in : fabric.ports(at)) maps.set_turn(in.port, id, before.turn(in.port, id));
        }
    }
}

// An administrator who has set qos_sl2vl has another use for the VLs.
PathSlScheme usual_lanes(const Setting& setting) {
    if (setting.engine.spreads_paths) return PathSlScheme::Path2Sl;
    const std::optional<Tenancy>& tenancy = setting.problem.demand.possible().tenancy;
    const bool has_free_vls = setting.request.qos && setting.request.configured_sl2vl == default_sl2vl_map();
    return has_free_vls && tenancy && tenancy->tenants.size() > 1 && setting.wish() != Wish::Keep
               ? PathSlScheme::Tenant
               : PathSlScheme::None;
}

}  // namespace

Finishing::Finishing(const Setting& setting) : setting_(setting) {
    const RoutingState* state = setting.previous_state();
    if (state == nullptr || setting.wish() == Wish::Keep) return;
    const ForwardingTables& sent = setting.previous->tables.unicast;
    if (!state->undiverting.writes.empty()) state->undiverting.apply(undiverted_.emplace(sent));
    if (!state->fit.displaced.empty()) unfitted_ = state->fit.uniform_routes(previous_fitted());
    if (!undiverted_ && !unfitted_) return;

    // Where a switch holds something else than it was last sent, that counts.
    const FabricMatch was(setting.problem.fabric(), setting.previous->fabric);
    const ForwardingTables expected = was.carry(sent),
                           uniform = was.carry(unfitted_ ? *unfitted_ : previous_fitted());
    ForwardingTables& tables = uniform_in_force_.emplace(setting.in_force->tables.unicast);
    for (std::size_t number = 1; number < tables.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        for (SwitchId at{0}; at < tables.switch_count(); ++at) {
            if (tables.port(at, lid) == expected.port(at, lid)) tables.set(at, lid, uniform.port(at, lid));
        }
    }
}

const ForwardingTables& Finishing::previous_fitted() const {
    return undiverted_ ? *undiverted_ : setting_.previous->tables.unicast;
}

const ForwardingTables& Finishing::uniform_in_force() const {
    return uniform_in_force_ ? *uniform_in_force_ : setting_.in_force->tables.unicast;
}

TrafficFit Finishing::fit_to_workload(Routes& routes, Paths paths) const {
    if (!setting_.request.workload || setting_.wish() == Wish::Keep) return {};
    // Known traffic is not spread evenly, so it can gain from detours where uniform traffic does not. A tree
    // has as many shortest routes as it has room for.
    const Detours detours{paths == Paths::Detours,
                          paths == Paths::Detours || setting_.proposal.shape.kind != ShapeKind::FatTree};
    if (setting_.previous == nullptr) return fit_to_known_traffic(routes, detours, nullptr);
    const RoutingState* state = setting_.previous_state();
    const FittedBefore before{{setting_.previous->fabric, previous_fitted()},
                              unfitted_ ? *unfitted_ : previous_fitted(),
                              state != nullptr ? &state->fit : nullptr};
    return fit_to_known_traffic(routes, detours, &before);
}

bool Finishing::has_fixed_switches() const {
    return setting_.in_force != nullptr && !setting_.in_force->hindrances.fixed.empty();
}

// The SL2VL maps, and one tree for all groups: that of the main part, with the ports that may be stuck.
Tables Finishing::beside_entries(const TurnRule& rule, const MulticastBackbone& backbone) const {
    const Fabric& fabric = setting_.problem.fabric();
    const InForce& held = *setting_.in_force;
    Sl2VlTables maps = VlPlan(fabric, setting_.request.vl_allowance(), rule.layer_count(), Spread::None)
                           .tables(fabric, rule);
    keep_fixed_maps(fabric, held, maps);
    std::vector<ChannelId> ports =
        backbone.ports_for(fabric, hosts_in_the_main_part(fabric, setting_.avoided));
    add_stuck_ports(fabric, held.tables.multicast, held.hindrances, ports);
    return {{}, std::move(maps), {{kNoLid, std::move(ports)}}};
}

Routing Finishing::finish(Solution solution, const Baseline& baseline) const {
    Routes& routes = *solution.routes;
    TrafficFit fit = fit_to_workload(routes, baseline.paths);
    Stage undiverting =
        divert(setting_.problem.graph, routes.rule, setting_.request.diversions, routes.tables);
    std::vector<EntryWrite> unsent;
    if (has_fixed_switches())
        unsent =
            keep_fixed_entries(routes, setting_.in_force->tables.unicast,
                               beside_entries(routes.rule, solution.backbone), setting_.in_force->hindrances);
    ForwardingTables tables = std::move(routes.tables);
    TurnRule rule = std::move(routes.rule);
    solution.routes.reset();

    Routing routing =
        finish_as_is(std::move(tables), std::move(rule), std::move(solution.backbone), baseline);
    routing.state.fit = std::move(fit);
    routing.state.undiverting = std::move(undiverting);
    routing.state.avoided = setting_.avoided;
    routing.unsent = std::move(unsent);
    return routing;
}

Routing Finishing::finish_in_force(TurnRule rule, MulticastBackbone backbone,
                                   const Baseline& baseline) const {
    const InForce& held = *setting_.in_force;
    Tables tables = has_fixed_switches() ? beside_entries(rule, backbone) : Tables{};
    tables.unicast = held.tables.unicast;
    // Hosts go on sending to one that has gone, and the verdict does not follow those packets.
    for (std::size_t number = 1; number < tables.unicast.lid_count(); ++number) {
        const auto lid = static_cast<Lid>(number);
        if (setting_.problem.fabric().endpoint_of(lid) != kNone) continue;
        for (SwitchId at{0}; at < tables.unicast.switch_count(); ++at) {
            if (!held.hindrances.is_fixed(at)) tables.unicast.set(at, lid, kNoPort);
        }
    }
    if (has_fixed_switches())
        close_gaps(setting_.problem.graph, held.hindrances, Transit::ThroughFixed, tables);
    return finish_as_is(std::move(tables.unicast), std::move(rule), std::move(backbone), baseline);
}

Routing Finishing::finish_as_is(ForwardingTables tables, TurnRule rule, MulticastBackbone backbone,
                                const Baseline& baseline) const {
    const Problem& problem = setting_.problem;
    const Request& request = setting_.request;
    const Fabric& fabric = problem.fabric();
    problem.progress.note("verifying");
    Routing routing;
    routing.method = baseline.method;
    routing.warnings = setting_.proposal.warnings;
    routing.host_order = setting_.host_order;
    routing.backbone = std::move(backbone);
    routing.tables.unicast = std::move(tables);
    routing.state = {std::string(setting_.engine.name), problem.roles, problem.layers, std::move(rule)};
    routing.state.baseline = baseline;
    routing.state.is_kept = setting_.wish() == Wish::Keep;
    assign_vls(problem, setting_.proposal.shape, request.options.lanes.value_or(usual_lanes(setting_)),
               request.vl_allowance(), setting_.previous_state(), routing);
    if (has_fixed_switches()) {
        keep_fixed_maps(fabric, *setting_.in_force, routing.tables.sl2vl);
        routing.gaps = count_gaps(problem.graph, routing.tables.unicast, setting_.in_force->hindrances);
    }
    routing.verdict = verify(fabric, routing.tables, request.options.threads);
    routing.state.fingerprint = fingerprint(fabric, routing.tables.unicast);
    return routing;
}

std::string first_fault(const Verdict& verdict) {
    for (const TrafficVerdict* traffic : {&verdict.hosts, &verdict.management}) {
        if (!traffic->problems.empty()) return traffic->problems.front();
    }
    return "they have a credit loop";
}

}  // namespace ibweave
