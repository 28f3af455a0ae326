#include "pipeline/route.h"

#include <algorithm>

#include "pipeline/diagnosis.h"
#include "routing/repair/reroute.h"
#include "topology/mismatch.h"
#include "topology/recognise.h"

namespace ibweave {
namespace {

std::vector<EndpointId> order_hosts(const Problem& problem, const Proposal& proposal) {
    std::vector<EndpointId> order;
    for (const HostClass& hosts : problem.classes) {
        if (proposal.number_hosts) {
            const std::vector<EndpointId> numbered = proposal.number_hosts(hosts);
            order.insert(order.end(), numbered.begin(), numbered.end());
            continue;
        }
        const std::size_t first = order.size();
        for (const Destination& to : hosts) {
            if (to.offset == 0) order.push_back(to.endpoint);
        }
        if (proposal.shape.coordinates.empty() || !problem.roles.routed_first.empty()) continue;
        const auto place = [&](EndpointId id) -> const std::vector<int>& {
            return proposal.shape.coordinates[problem.fabric().endpoints()[id].at];
        };
        std::stable_sort(order.begin() + first, order.end(),
                         [&](EndpointId a, EndpointId b) { return place(a) < place(b); });
    }
    return order;
}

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
            if (engine_.fallback == nullptr) throw Refusal("{}", reason.what());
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
        try {
            Routing routing = realise(engine_.fallback->propose({cabled_, problem_}));
            routing.warnings.push_back(
                fmt::format("fell back on {}: {}", engine_.fallback->name, first_reason.what()));
            return routing;
        } catch (const Mismatch& reason) {
            throw Refusal("{}", reason.what());
        }
    }

    // Throws Mismatch.
    Routing realise(const Proposal& proposal) const {
        Solution fresh = solve(problem_, proposal.strategies);
        if (previous_ != nullptr && previous_->keep_routes) {
            std::optional<Solution> mended =
                reroute(problem_, proposal.strategies, fresh, {previous_->fabric, previous_->tables},
                        request_.options.rebalance_threshold);
            if (mended) {
                mended->quality = fresh.quality;
                Routing routing = assemble(proposal, std::move(*mended));
                routing.kept_previous = true;
                if (routing.verdict.safe()) return routing;
            }
        }
        Routing routing = assemble(proposal, std::move(fresh));
        if (!routing.verdict.safe()) {
            throw Mismatch("its tables failed their check: {}; please report this",
                           first_fault(routing.verdict));
        }
        return routing;
    }

    Routing assemble(const Proposal& proposal, Solution solution) const {
        Routing routing;
        routing.topology = proposal.shape.summary;
        routing.method = solution.strategy->name;
        routing.warnings = proposal.warnings;
        routing.host_order = order_hosts(problem_, proposal);
        routing.backbone = std::move(solution.backbone);
        routing.tables.unicast = std::move(solution.routes->tables);
        routing.rule = std::move(solution.routes->rule);
        assign_vls(proposal.shape, routing.rule, routing);
        solution.routes.reset();
        routing.verdict = verify(fabric(), routing.tables, problem_.threads);
        diagnose(problem_, proposal, solution, request_.qos, routing);
        return routing;
    }

    PathSlScheme choose_scheme(const Shape& shape, std::vector<std::string>& warnings) const {
        const PathSlScheme scheme = request_.options.lanes.value_or(
            engine_.spreads_paths ? PathSlScheme::Path2Sl : PathSlScheme::None);
        if (scheme != PathSlScheme::None && !request_.qos) {
            warnings.emplace_back(
                "qos is off, so all paths share one lane; set `qos TRUE` in opensm.conf (--qos for `ibweave "
                "route`) to spread them");
            return PathSlScheme::None;
        }
        if (scheme == PathSlScheme::Bbq && shape.kind != ShapeKind::Kns && shape.kind != ShapeKind::HyperX) {
            warnings.emplace_back(
                "--lanes bbq needs the coordinates of a KNS, so all paths share one lane; use --lanes "
                "path2sl");
            return PathSlScheme::None;
        }
        return scheme;
    }

    void assign_vls(const Shape& shape, const TurnRule& rule, Routing& routing) const {
        const PathSlScheme scheme = choose_scheme(shape, routing.warnings);
        routing.vl_plan = VlPlan(fabric(), allowance_, rule.layer_count(), scheme != PathSlScheme::None);
        routing.tables.sl2vl = routing.vl_plan.tables(fabric(), rule);
        routing.tables.arbitration = routing.vl_plan.arbitration_tables(fabric());
        if (routing.vl_plan.path_sls().empty()) {
            if (scheme != PathSlScheme::None)
                routing.warnings.emplace_back(
                    "no link has a VL of --lane-vls, so no SLs are handed out; list lower VLs");
            return;
        }
        routing.path_sl_plan = std::make_shared<const PathSlPlan>(
            problem_, shape, routing.host_order, scheme, routing.vl_plan.path_sls(),
            previous_ != nullptr ? previous_->path_sl_plan : nullptr);
        routing.tables.path_sl = [plan = routing.path_sl_plan](Lid source, Lid destination) {
            return plan->sl(source, destination);
        };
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
