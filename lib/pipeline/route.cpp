#include "pipeline/route.h"

#include <algorithm>

#include "pipeline/diagnosis.h"
#include "pipeline/host_order.h"
#include "pipeline/vl_assignment.h"
#include "routing/repair/reroute.h"
#include "topology/mismatch.h"
#include "topology/recognise.h"

namespace ibweave {
namespace {

std::string first_fault(const Verdict& verdict) {
    for (const TrafficVerdict* traffic : {&verdict.hosts, &verdict.management}) {
        if (!traffic->problems.empty()) return traffic->problems.front();
    }
    return "they have a credit loop";
}

class Pipeline {
public:
    Pipeline(const Fabric& fabric, const Engine& engine, const Request& request, const Previous* previous)
        : engine_(engine),
          request_(request),
          previous_(previous),
          allowance_(request.vl_allowance()),
          cabled_(SwitchGraph::cabled(fabric)),
          problem_(fabric, request.roles, allowance_.layers(fabric), request.options.threads, request.tuning,
                   request.budget) {}

    Routing run() const {
        if (cabled_.size() == 0) return without_switches();
        const Proposal proposal = propose();
        try {
            return realise(proposal);
        } catch (const Mismatch& reason) {
            return fall_back(reason);
        }
    }

private:
    const Fabric& fabric() const { return problem_.fabric(); }

    Proposal propose() const {
        try {
            return engine_.propose({cabled_, problem_});
        } catch (const Mismatch& reason) {
            throw Refusal("the fabric is not {}: {}; use the engine weave, which routes any fabric",
                          engine_.topology, reason.what());
        }
    }

    Routing without_switches() const {
        Routing routing;
        routing.tables.unicast = ForwardingTables(fabric());
        routing.verdict = verify(fabric(), routing.tables);
        routing.topology = shape_of(recognise(cabled_)).summary;
        routing.method = "no tables";
        return routing;
    }

    Routing fall_back(const Mismatch& first_reason) const {
        if (engine_.fallback == nullptr) throw Refusal("{}", first_reason.what());
        try {
            Routing routing = realise(engine_.fallback->propose({cabled_, problem_}));
            routing.warnings.push_back(
                fmt::format("fell back on {}: {}", engine_.fallback->name, first_reason.what()));
            return routing;
        } catch (const Mismatch& reason) {
            throw Refusal("{}", reason.what());
        }
    }

    // Choose among the engine's strategies, keep the routes in use where they are nearly as good, and hand
    // out only what is verified. Throws Mismatch.
    Routing realise(const Proposal& proposal) const {
        const std::vector<EndpointId> host_order = order_hosts(problem_, proposal);
        auto [fresh, choice] = choose_strategy(problem_, proposal.strategies, host_order);
        if (std::optional<Solution> mended = mend_previous(proposal, fresh)) {
            Routing routing = assemble(proposal, host_order, choice, std::move(*mended));
            routing.kept_previous = true;
            if (routing.verdict.safe()) return routing;
        }
        Routing routing = assemble(proposal, host_order, choice, std::move(fresh));
        if (routing.verdict.safe()) return routing;
        throw Mismatch("its tables failed their check: {}; please report this", first_fault(routing.verdict));
    }

    const Basis* previous_basis() const { return previous_ != nullptr ? previous_->basis : nullptr; }

    std::optional<Solution> mend_previous(const Proposal& proposal, const Solution& fresh) const {
        if (previous_ == nullptr || !has_the_same_aims(problem_, *previous_)) return std::nullopt;
        // Another engine's rule may not keep this one's promises.
        const Basis* basis = previous_basis();
        const TurnRule* rule = basis != nullptr && basis->engine == engine_.name ? &basis->rule : nullptr;
        return reroute(problem_, proposal.strategies, fresh, {previous_->fabric, previous_->tables, rule},
                       request_.options.rebalance_threshold);
    }

    Routing assemble(const Proposal& proposal, const std::vector<EndpointId>& host_order,
                     const Choice& choice, Solution solution) const {
        Routing routing;
        routing.topology = proposal.shape.summary;
        routing.method = solution.strategy->name;
        routing.warnings = proposal.warnings;
        routing.choice = choice;
        routing.host_order = host_order;
        routing.backbone = std::move(solution.backbone);
        routing.tables.unicast = std::move(solution.routes->tables);
        routing.basis = {
            std::string(engine_.name), problem_.roles, problem_.layers, std::move(solution.routes->rule), {}};
        solution.routes.reset();
        const PathSlScheme usual = engine_.spreads_paths ? PathSlScheme::Path2Sl : PathSlScheme::None;
        assign_vls(problem_, proposal.shape, request_.options.lanes.value_or(usual), allowance_,
                   previous_basis(), routing);
        routing.verdict = verify(fabric(), routing.tables, request_.options.threads);
        diagnose(problem_, proposal, request_.qos, routing);
        return routing;
    }

    const Engine& engine_;
    const Request& request_;
    const Previous* previous_;
    VlAllowance allowance_;
    SwitchGraph cabled_;
    Problem problem_;
};

}  // namespace

std::string Routing::summary() const {
    return fmt::format("{}, {} {}; peak load {:.0f}; {} VL{}", topology,
                       kept_previous ? "previous routes kept, else by" : "by", method, verdict.peak_load,
                       std::max(1U, verdict.vl_count), verdict.vl_count > 1 ? "s" : "");
}

Routing route(const Fabric& fabric, const Engine& engine, const Request& request, const Previous* previous) {
    return Pipeline(fabric, engine, request, previous).run();
}

}  // namespace ibweave
