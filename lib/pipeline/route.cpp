#include "pipeline/route.h"

#include "pipeline/candidates.h"
#include "pipeline/diagnosis.h"
#include "pipeline/given_tables.h"
#include "pipeline/host_order.h"
#include "pipeline/regular_core.h"
#include "routing/repair/fixed_switches.h"
#include "topology/faults/core.h"
#include "topology/faults/recognise.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Only tables of ours tell which layer each route is on.
unsigned layers_for(const Fabric& fabric, const Request& request, const GivenTables* given) {
    const bool has_no_rule =
        given != nullptr && (given->origin == nullptr || given->origin->state == nullptr);
    return has_no_rule ? 1 : request.vl_allowance().layers(fabric);
}

class Pipeline {
public:
    Pipeline(const Fabric& fabric, const Engine& engine, const Request& request, const Previous* previous,
             const GivenTables* given)
        : engine_(engine),
          request_(request),
          previous_(previous),
          given_(given),
          cabled_(SwitchGraph::cabled(fabric)),
          shape_(find_core(cabled_)),
          problem_(fabric, request.roles, layers_for(fabric, request, given), request.options.threads,
                   request.tuning, request.budget, request.progress, request.demand_sources()) {
        if (previous == nullptr) return;
        in_force_ = previous->in_force != nullptr
                        ? previous->in_force
                        : &carried_.emplace(InForce::carried(previous->fabric, previous->tables, fabric));
    }

    // Throws Refusal if the fabric is not the proposer's kind, and Mismatch if it gives no safe tables.
    Routing run(const Engine& proposer) const {
        // The engine recognises the topology and proposes strategies, each with a turn rule.
        Proposal proposal = propose(proposer);
        const std::vector<SwitchId> avoided = outside_the_main_part(problem_.graph, fixed());
        proposal.strategies = strategies_round(problem_.graph, std::move(proposal.strategies), avoided);
        const Setting setting{engine_,   request_,  problem_, proposal, order_hosts(problem_, proposal),
                              previous_, in_force_, avoided};

        Routing routing = given_ != nullptr      ? take_given(setting, *given_)
                          : previous_ == nullptr ? route_in_full(setting)
                                                 : reroute(setting);
        routing.demand = problem_.demand.possible().summary();
        diagnose(problem_, shape_, proposal, request_.qos, routing);
        return routing;
    }

private:
    Proposal propose(const Engine& proposer) const {
        try {
            return propose_round_core(proposer, {cabled_, problem_, shape_.kind}, shape_);
        } catch (const Mismatch& reason) {
            throw Refusal("the fabric is not {}: {}; use the engine weave, which routes any fabric",
                          proposer.topology, reason.what());
        }
    }

    // Each strategy that is worth a try is completed and balanced, and the best wins.
    Routing route_in_full(const Setting& setting) const {
        auto [fresh, choice] = choose_strategy(problem_, setting.proposal.strategies, setting.host_order);
        const Baseline baseline = Baseline::of(fresh);
        Routing routing = Finishing(setting).finish(std::move(fresh), baseline);
        routing.choice = std::move(choice);
        if (routing.verdict.safe()) return routing;
        throw Mismatch("its tables failed their check: {}; please report this", first_fault(routing.verdict));
    }

    Routing reroute(const Setting& setting) const {
        EngineCandidates candidates(setting, is_intact(setting.proposal.shape));
        std::optional<Routing> routing = choose(candidates, request_);
        const std::vector<std::string>& setbacks = candidates.setbacks();
        const char* remedy = fixed().empty() ? "please report this" : "check the switches that take no table";
        if (!routing) throw Mismatch("its tables failed their check: {}; {}", setbacks.at(0), remedy);
        if (!setbacks.empty())
            routing->warnings.push_back(
                fmt::format("other tables were passed over, as they failed their check: {}; {}",
                            setbacks.front(), remedy));
        routing->choice = candidates.strategy_choice();
        if (!routing->forgone.empty()) routing->advice.push_back(routing->forgone);
        // What a fixed switch would gain by a further step is not real, and might never end.
        routing->is_intermediate &= fixed().empty();
        // So that the next change still tries to follow the GUID files.
        if (routing->kept_previous && candidates.situation().has_new_roles && previous_->state != nullptr)
            routing->state.roles =
                previous_->state->roles.matched(FabricMatch(previous_->fabric, problem_.fabric()));
        return std::move(*routing);
    }

    std::vector<SwitchId> fixed() const {
        return in_force_ != nullptr ? in_force_->hindrances.fixed : std::vector<SwitchId>();
    }

    bool is_intact(const Shape& proposed) const {
        // No engine is for a torus or a mesh, so a proposal does not tell of one.
        const Shape& shape =
            proposed.kind == ShapeKind::General && shape_.kind == ShapeKind::General ? shape_ : proposed;
        return (shape.kind != ShapeKind::General || !shape.coordinates.empty()) &&
               shape.miscabling.missing.empty() && shape.miscabling.surplus.empty() &&
               shape.miscabling.stray_switches.empty() &&
               problem_.graph.link_count() == cabled_.link_count() && fixed().empty();
    }

    const Engine& engine_;
    const Request& request_;
    const Previous* previous_;
    const GivenTables* given_;
    SwitchGraph cabled_;
    Shape shape_;
    Problem problem_;
    std::optional<InForce> carried_;
    const InForce* in_force_ = nullptr;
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
                       const Previous* previous, const GivenTables* given) {
    const Pipeline pipeline(fabric, engine, request, previous, given);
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

std::vector<std::string> Routing::all_warnings() const {
    std::vector<std::string> all = warnings;
    all.insert(all.end(), missing_cables.begin(), missing_cables.end());
    return all;
}

std::string Routing::summary() const {
    return fmt::format("{}, {} {}; peak load {:.0f}; {} VL{}", topology_words(),
                       kept_previous ? "previous routes kept, else by" : "by", method, verdict.peak_load,
                       std::max(1U, verdict.vl_count), verdict.vl_count > 1 ? "s" : "");
}

Routing route(const Fabric& fabric, const Engine& engine, const Request& request, const Previous* previous,
              const GivenTables* given) {
    if (fabric.switches().empty()) return without_switches(fabric);
    // A few links with one VL must not cost all the others their second layer.
    if (const std::vector<CableId> narrow = request.vl_allowance().narrow_cables(fabric);
        !narrow.empty() && given == nullptr) {
        Routing routing = with_fallbacks(with_unhealthy(fabric, narrow), engine, request, previous, nullptr);
        if (routing.state.rule.layer_count() > 1) {
            note_narrow_cables(fabric, narrow, routing);
            return routing;
        }
    }
    return with_fallbacks(fabric, engine, request, previous, given);
}

}  // namespace ibweave
