#include "pipeline/route.h"

#include <algorithm>

#include "pipeline/diagnosis.h"
#include "pipeline/host_order.h"
#include "pipeline/regular_core.h"
#include "pipeline/update.h"
#include "pipeline/vl_assignment.h"
#include "routing/repair/reroute.h"
#include "topology/faults/core.h"
#include "topology/faults/recognise.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

class Pipeline {
public:
    Pipeline(const Fabric& fabric, const Engine& engine, const Request& request, const Previous* previous)
        : engine_(engine),
          request_(request),
          previous_(previous),
          cabled_(SwitchGraph::cabled(fabric)),
          shape_(find_core(cabled_)),
          problem_(fabric, request.roles, request.vl_allowance().layers(fabric), request.options.threads,
                   request.tuning, request.budget, request.progress,
                   request.workload ? &*request.workload : nullptr) {
        const RoutingState* state = previous_state();
        if (state == nullptr) return;
        if (!state->undiverting.writes.empty())
            state->undiverting.apply(undiverted_.emplace(previous->tables.unicast));
        if (!state->fit.displaced.empty()) unfitted_ = state->fit.uniform_routes(previous_fitted());
    }

    // Throws Refusal if the fabric is not the proposer's kind, and Mismatch if no strategy gives safe tables.
    Routing run(const Engine& proposer) const {
        // The engine recognises the topology and proposes strategies, each with a turn rule.
        const Proposal proposal = propose(proposer);
        const std::vector<EndpointId> host_order = order_hosts(problem_, proposal);

        // Most changes need no more than a repairing. Only verified tables leave.
        if (std::optional<Solution> repaired = mend_in_place(proposal)) {
            Routing routing =
                verified(proposal, host_order, {}, previous_state()->baseline, std::move(*repaired));
            routing.kept_previous = true;
            if (routing.verdict.safe()) return routing;
        }

        // Each strategy that is worth a try is completed and balanced. The best is the full routing.
        auto [fresh, choice] = choose_strategy(problem_, proposal.strategies, host_order);
        const Baseline baseline = Baseline::of(fresh);

        // The routes in use stay, repaired, if they are nearly as good.
        std::string setback;
        if (std::optional<Rerouted> repaired = mend_previous(proposal, host_order, fresh)) {
            Routing routing = verified(proposal, host_order, choice, baseline, std::move(repaired->solution));
            routing.kept_previous = true;
            if (!repaired->outcome.is_balanced) note_lag(repaired->outcome.peak_over_fresh, routing);
            if (routing.verdict.safe()) return routing;
            setback = first_fault(routing.verdict);
        }
        Routing routing = verified(proposal, host_order, choice, baseline, std::move(fresh));
        if (!setback.empty()) {
            routing.warnings.push_back(
                fmt::format("all routes are made afresh, since the repaired ones failed their check: {}; "
                            "please report this",
                            setback));
        }
        if (routing.verdict.safe()) return routing;
        throw Mismatch("its tables failed their check: {}; please report this", first_fault(routing.verdict));
    }

private:
    const RoutingState* previous_state() const { return previous_ != nullptr ? previous_->state : nullptr; }
    const ForwardingTables& previous_fitted() const {
        return undiverted_ ? *undiverted_ : previous_->tables.unicast;
    }
    const ForwardingTables& previous_uniform() const { return unfitted_ ? *unfitted_ : previous_fitted(); }

    Proposal propose(const Engine& proposer) const {
        try {
            return propose_round_core(proposer, {cabled_, problem_, shape_.kind}, shape_);
        } catch (const Mismatch& reason) {
            throw Refusal("the fabric is not {}: {}; use the engine weave, which routes any fabric",
                          proposer.topology, reason.what());
        }
    }

    std::optional<Solution> mend_in_place(const Proposal& proposal) const {
        const RoutingState* state = previous_state();
        if (state == nullptr || state->engine != engine_.name || state->layers != problem_.layers ||
            !has_the_same_roles(problem_, *previous_))
            return std::nullopt;
        problem_.progress.note("repairing the routes in use");
        return reroute_in_place(problem_, state->baseline, is_regular_and_whole(proposal.shape),
                                {previous_->fabric, previous_uniform(), &state->rule},
                                request_.options.rebalance_threshold);
    }

    std::optional<Rerouted> mend_previous(const Proposal& proposal, const std::vector<EndpointId>& host_order,
                                          const Solution& fresh) const {
        const RoutingState* state = previous_state();
        const bool gains_a_layer =
            state != nullptr && state->layers == 1 && fresh.routes->rule.layer_count() > 1;
        if (previous_ == nullptr || gains_a_layer || !has_the_same_roles(problem_, *previous_))
            return std::nullopt;
        problem_.progress.note("repairing the routes in use");
        // Another engine's rule may not keep this one's promises.
        const TurnRule* rule = state != nullptr && state->engine == engine_.name ? &state->rule : nullptr;
        const RerouteLimits limits{request_.options.rebalance_threshold, request_.options.lossy_threshold,
                                   [this](const Routes& routes) { return can_reach_without_loss(routes); }};
        return reroute(
            problem_, {fresh, proposal.strategies, host_order, is_regular_and_whole(proposal.shape)},
            {previous_->fabric, previous_uniform(), rule, rule == nullptr ? previous_layers() : nullptr},
            limits);
    }

    std::function<unsigned(Port, ChannelId)> previous_layers() const {
        if (problem_.layers == 1 || previous_->tables.sl2vl.empty()) return nullptr;
        const Fabric& fabric = problem_.fabric();
        return [&fabric, allowance = request_.vl_allowance(), was = FabricMatch(fabric, previous_->fabric),
                this](Port in, ChannelId out) {
            if (was.ports[out] == kNone) return 0U;
            return allowance.layer_of(previous_->tables.sl2vl.turn(in, was.ports[out]),
                                      fabric.cable_of(out).vls);
        };
    }

    bool is_regular_and_whole(const Shape& proposed) const {
        // No engine is for a torus or a mesh, so a proposal does not tell of one.
        const Shape& shape =
            proposed.kind == ShapeKind::General && shape_.kind == ShapeKind::General ? shape_ : proposed;
        return (shape.kind != ShapeKind::General || !shape.coordinates.empty()) &&
               shape.miscabling.missing.empty() && shape.miscabling.surplus.empty() &&
               shape.miscabling.stray_switches.empty() && problem_.graph.link_count() == cabled_.link_count();
    }

    bool can_reach_without_loss(const Routes& routes) const {
        const Fabric& fabric = problem_.fabric();
        const VlPlan vls(fabric, request_.vl_allowance(), routes.rule.layer_count(), false);
        const Tables to{routes.tables, vls.tables(fabric, routes.rule)};
        const Tables from = carried_over(previous_->fabric, previous_->tables, fabric, to.sl2vl);
        return !needs_blanking({fabric, from, to});
    }

    TrafficFit fit_to_workload(Routes& routes, Paths paths, ShapeKind kind) const {
        if (!request_.workload) return {};
        // Known traffic is not spread evenly, so it can gain from detours where uniform traffic does not. A
        // tree has as many shortest routes as it has room for.
        const Detours detours{paths == Paths::Detours, paths == Paths::Detours || kind != ShapeKind::FatTree};
        if (previous_ == nullptr) return fit_to_known_traffic(routes, detours, nullptr);
        const RoutingState* state = previous_state();
        const FittedBefore before{{previous_->fabric, previous_fitted()},
                                  previous_uniform(),
                                  state != nullptr ? &state->fit : nullptr};
        return fit_to_known_traffic(routes, detours, &before);
    }

    // Fitted to the workload, diverted, and with its VLs, its verdict and its notes.
    Routing verified(const Proposal& proposal, const std::vector<EndpointId>& host_order,
                     const StrategyChoice& choice, const Baseline& baseline, Solution solution) const {
        TrafficFit fit = fit_to_workload(*solution.routes, baseline.paths, proposal.shape.kind);
        Stage undiverting =
            divert(problem_.graph, solution.routes->rule, request_.diversions, solution.routes->tables);
        problem_.progress.note("verifying");
        Routing routing;
        routing.method = baseline.method;
        routing.choice = choice;
        routing.warnings = proposal.warnings;
        routing.host_order = host_order;
        routing.backbone = std::move(solution.backbone);
        routing.tables.unicast = std::move(solution.routes->tables);
        routing.state = {std::string(engine_.name), problem_.roles, problem_.layers,
                         std::move(solution.routes->rule)};
        routing.state.fingerprint = fingerprint(problem_.fabric(), routing.tables.unicast);
        routing.state.baseline = baseline;
        routing.state.fit = std::move(fit);
        routing.state.undiverting = std::move(undiverting);
        solution.routes.reset();
        const PathSlScheme usual = engine_.spreads_paths ? PathSlScheme::Path2Sl : PathSlScheme::None;
        assign_vls(problem_, proposal.shape, request_.options.lanes.value_or(usual), request_.vl_allowance(),
                   previous_state(), routing);
        routing.verdict = verify(problem_.fabric(), routing.tables, request_.options.threads);
        diagnose(problem_, shape_, proposal, request_.qos, routing);
        return routing;
    }

    static std::string first_fault(const Verdict& verdict) {
        for (const TrafficVerdict* traffic : {&verdict.hosts, &verdict.management}) {
            if (!traffic->problems.empty()) return traffic->problems.front();
        }
        return "they have a credit loop";
    }

    const Engine& engine_;
    const Request& request_;
    const Previous* previous_;
    SwitchGraph cabled_;
    Shape shape_;
    Problem problem_;
    // The previous tables without their diversions, and also without what known traffic displaced.
    std::optional<ForwardingTables> undiverted_, unfitted_;
};

Routing without_switches(const Fabric& fabric) {
    Routing routing;
    routing.tables.unicast = ForwardingTables(fabric);
    routing.verdict = verify(fabric, routing.tables);
    routing.topology = recognise_shape(fabric).summary;
    routing.method = "no tables";
    return routing;
}

Routing with_fallbacks(const Fabric& fabric, const Engine& engine, const Request& request,
                       const Previous* previous) {
    const Pipeline pipeline(fabric, engine, request, previous);
    std::vector<std::string> fallbacks;
    for (const Engine* proposer = &engine;; proposer = proposer->fallback) {
        try {
            Routing routing = pipeline.run(*proposer);
            routing.warnings.insert(routing.warnings.end(), fallbacks.begin(), fallbacks.end());
            if (!fallbacks.empty()) routing.fallback = fallbacks.back();
            return routing;
        } catch (const Mismatch& reason) {
            if (proposer->fallback == nullptr) throw Refusal("{}", reason.what());
            fallbacks.push_back(fmt::format("fell back on {}: {}", proposer->fallback->name, reason.what()));
        }
    }
}

}  // namespace

std::string Routing::summary() const {
    return fmt::format("{}, {} {}; peak load {:.0f}; {} VL{}", topology_words(),
                       kept_previous ? "previous routes kept, else by" : "by", method, verdict.peak_load,
                       std::max(1U, verdict.vl_count), verdict.vl_count > 1 ? "s" : "");
}

Routing route(const Fabric& fabric, const Engine& engine, const Request& request, const Previous* previous) {
    if (fabric.switches().empty()) return without_switches(fabric);
    // A few links with one VL must not cost all the others their second layer.
    if (const std::vector<CableId> narrow = request.vl_allowance().narrow_cables(fabric); !narrow.empty()) {
        Routing routing = with_fallbacks(with_unhealthy(fabric, narrow), engine, request, previous);
        if (routing.state.rule.layer_count() > 1) {
            note_narrow_cables(fabric, narrow, routing);
            return routing;
        }
    }
    return with_fallbacks(fabric, engine, request, previous);
}

}  // namespace ibweave
