#include "pipeline/candidates.h"

#include <algorithm>

#include "analysis/verify/multicast_check.h"
#include "routing/balance/bandwidth_sample.h"
#include "routing/repair/implied_rule.h"
#include "routing/repair/rule_for.h"
#include "routing/rules/carried_rule.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

Solution copy_of(const Solution& solution) {
    return {solution.strategy, std::make_unique<Routes>(*solution.routes), solution.backbone, solution.peaks,
            solution.served};
}

}  // namespace

EngineCandidates::EngineCandidates(const Setting& setting, bool is_intact)
    : setting_(setting),
      is_intact_(is_intact),
      problem_(setting.problem),
      in_force_(*setting.in_force),
      finishing_(setting),
      previous_routes_(previous_routes()),
      old_(problem_, previous_routes_) {
    const RerouteTuning& tuning = problem_.tuning.reroute;
    const RoutingState* state = setting.previous_state();
    carry_stored_rules();
    situation_.wish = setting.wish();
    situation_.has_parts_out_of_use = !std::ranges::all_of(problem_.fabric().plan().cables, &Cable::healthy);
    situation_.has_new_roles = !has_the_same_roles(problem_, *setting.previous);
    situation_.has_gained_links = !old_.gained_links().empty();
    situation_.is_whole_again =
        is_intact && (situation_.has_gained_links || (state != nullptr && state->is_unfinished));
    situation_.is_mass_boot =
        old_.new_hosts() > 1 && old_.new_hosts() >= tuning.mass_boot_share * problem_.fabric().hosts().size();
    // Another engine may match the best peak load, and still fall far short of its bandwidth.
    minds_bandwidth_ = situation_.is_mass_boot || (is_intact && old_.is_of_unknown_origin());
    find_baseline();
    // Without their routing state, only the entries tell which root they were made for.
    if (state == nullptr && problem_.roles.roots.size() == 1)
        situation_.has_new_roles =
            old_.illegal_entries(fresh_->routes->rule) > tuning.same_root_stray * old_.sampled_entries();
}

PreviousRoutes EngineCandidates::previous_routes() const {
    const Previous& previous = *setting_.previous;
    PreviousRoutes routes{previous.fabric, previous.tables.unicast};
    routes.installed = &finishing_.uniform_in_force();
    routes.coming_up = in_force_.hindrances.inactive;
    // Another engine's rule may not keep this one's promises.
    if (previous.state != nullptr && previous.state->engine == setting_.engine.name) {
        routes.rule = &previous.state->rule;
        for (const SwitchId was : previous.state->avoided) {
            const SwitchId at = problem_.fabric().find_switch(previous.fabric.switches()[was].guid);
            if (at != kNone && std::ranges::count(setting_.avoided, at) == 0)
                routes.listening_again.push_back(at);
        }
        std::ranges::sort(routes.listening_again);
    } else if (problem_.layers > 1 && !in_force_.tables.sl2vl.empty()) {
        routes.layer_of = [this, allowance = setting_.request.vl_allowance()](Port in, ChannelId out) {
            return allowance.layer_of(in_force_.tables.sl2vl.turn(in, out),
                                      problem_.fabric().cable_of(out).vls);
        };
    }
    return routes;
}

void EngineCandidates::carry_stored_rules() {
    for (const Previous* tables : {setting_.previous->unfinished, setting_.previous}) {
        const RoutingState* state = tables != nullptr ? tables->state : nullptr;
        if (state == nullptr || state->engine != setting_.engine.name ||
            state->rule.layer_count() > problem_.layers)
            continue;
        stored_rules_.push_back(
            carried(state->rule, problem_.graph, FabricMatch(problem_.fabric(), tables->fabric)));
    }
}

// The stored baseline stands in for a full routing, unless that might now do much better.
void EngineCandidates::find_baseline() {
    const RoutingState* state = setting_.previous_state();
    const bool may_stand_in = !old_.is_of_unknown_origin() && state->layers == problem_.layers &&
                              !situation_.has_new_roles && !situation_.is_whole_again && !minds_bandwidth_ &&
                              previous_routes_.listening_again.empty() &&
                              !(old_.new_hosts() > 0 && state->baseline.has_formula);
    std::optional<Baseline> estimate = may_stand_in ? state->baseline.carried_to(problem_) : std::nullopt;
    if (!estimate) return route_in_full();
    baseline_ = std::move(*estimate);
}

void EngineCandidates::route_in_full() {
    if (fresh_) return;
    std::tie(fresh_, strategy_choice_) =
        choose_strategy(problem_, setting_.proposal.strategies, setting_.host_order);
    baseline_ = Baseline::of(*fresh_);
}

Repair EngineCandidates::repair() const {
    return {problem_, old_, baseline_, fresh_ ? fresh_->routes.get() : nullptr};
}

const Repaired* EngineCandidates::draft(Option option, double tolerance) {
    if (!repaired_) {
        problem_.progress.note("repairing the routes in use");
        const RuleSources sources{stored_rules_,
                                  setting_.proposal.strategies,
                                  fresh_ ? &fresh_->routes->rule : nullptr,
                                  setting_.avoided,
                                  old_.is_of_unknown_origin() || setting_.previous->unfinished != nullptr,
                                  [this](const Solution& start) {
                                      Routing routing = finishing_.finish(
                                          repair().replace_broken(copy_of(start)).solution, baseline_);
                                      return plan_change(setting_, routing, Ways::Direct);
                                  },
                                  situation_.wish == Wish::Keep};
        std::optional<Solution> start = rule_for(problem_, old_, sources);
        repaired_.emplace();
        if (start) *repaired_ = repair().replace_broken(std::move(*start));
    }
    if (!*repaired_) return nullptr;
    if (option != Option::Improve) return &**repaired_;
    if (!improved_) improved_ = repair().improve(**repaired_, tolerance);
    return &*improved_;
}

bool EngineCandidates::can_keep_all() {
    const Repaired* repaired = draft(Option::Repair, 1);
    return repaired != nullptr && repaired->is_unchanged;
}

double EngineCandidates::imbalance_of(const Repaired& draft) const {
    double worst = 1;
    const DemandClasses& demand = problem_.demand.possible();
    for (std::size_t i = 0; i < demand.classes.size(); ++i) {
        // All the hosts that are left are judged below.
        if (demand.classes[i].kind != DemandClass::Kind::Hosts || i + 1 < demand.classes.size())
            worst = std::max(worst, draft.solution.served[i].excess / baseline_.served[i].excess);
    }
    for (std::size_t i = 0; i < problem_.classes.size() && repair().minds_all_pairs(); ++i) {
        const double peak = problem_.model.peak(draft.loads[i]), aim = repair().baseline_peak(draft, i);
        if (peak > tolerated_peak(problem_, aim, 1)) worst = std::max(worst, peak / std::max(1.0, aim));
        if (!minds_bandwidth_) continue;
        // Jobs are placed by the order of hosts, so shifts count too.
        for (const BandwidthSample& sample :
             {BandwidthSample::of_bisections(problem_, problem_.classes[i]),
              BandwidthSample::of_shifts(problem_, problem_.classes[i], setting_.host_order)})
            worst =
                std::max(worst, sample.bandwidth(*fresh_->routes) / sample.bandwidth(*draft.solution.routes));
    }
    return worst;
}

std::optional<double> EngineCandidates::imbalance(Option option, double tolerance) {
    if (option == Option::Fresh) {
        route_in_full();
        return 1;
    }
    if (option == Option::Keep && !can_keep_all()) {
        const Routing *kept = checked(option), *fresh = checked(Option::Fresh);
        if (kept == nullptr) return std::nullopt;
        return fresh != nullptr
                   ? std::max(1.0, kept->verdict.peak_load / std::max(1.0, fresh->verdict.peak_load))
                   : 1;
    }
    const Repaired* routes = draft(option, tolerance);
    if (routes == nullptr) return std::nullopt;
    const double found = imbalance_of(*routes);
    // Before working routes move for an estimate, a full routing tells whether they need to. One that takes
    // rounds with detours costs far more than moving them, so it waits until that has failed too.
    const bool is_costly = baseline_.paths == Paths::Detours && !baseline_.has_formula;
    if (fresh_ || found <= tolerance || (is_costly && option != Option::Improve)) return found;
    route_in_full();
    return imbalance_of(*routes);
}

// On all cables, since the entries may still take those that are drained now.
std::optional<TurnRule> EngineCandidates::implied_by_entries(const TurnRule& near,
                                                             bool binds_management) const {
    FabricPlan plan = problem_.fabric().plan();
    for (Cable& cable : plan.cables) cable.healthy = true;
    const Fabric whole(std::move(plan));
    const Problem problem(whole, problem_.roles, problem_.layers, 1, problem_.tuning, problem_.budget);
    const Management unbound = situation_.wish == Wish::Keep ? Management::Ignored : Management::Free;
    return implied_rule(problem, OldRoutes(problem, previous_routes_),
                        carried(near, problem.graph, FabricMatch(whole, problem_.fabric())),
                        binds_management ? Management::Bound : unbound);
}

std::optional<Routing> EngineCandidates::as_in_force_under(const std::optional<TurnRule>& rule) const {
    const Fabric& fabric = problem_.fabric();
    const SwitchGraph cabled = SwitchGraph::cabled(fabric);
    if (!rule || !has_a_multicast_tree(cabled, *rule)) return std::nullopt;
    Routing routing = finishing_.finish_in_force(*rule, MulticastBackbone(cabled, *rule), stored_baseline());
    analysis::UsedTurns turns = *routing.verdict.turns;
    const auto group = static_cast<Lid>(kFirstMulticastLid);
    const TrafficVerdict multicast =
        admit_multicast(fabric, turns, group, routing.backbone.ports_for(fabric, fabric.hosts()));
    if (!multicast.credit_loop.empty() || !fault_of(routing).empty()) return std::nullopt;
    return routing;
}

// They need a rule too, for multicast and for the next change.
std::optional<Routing> EngineCandidates::as_in_force() const {
    const Fabric& fabric = problem_.fabric();
    std::optional<Routing> routing;
    if (previous_routes_.rule != nullptr && previous_routes_.rule->layer_count() <= problem_.layers)
        routing = as_in_force_under(carried(*previous_routes_.rule, SwitchGraph::cabled(fabric),
                                            FabricMatch(fabric, previous_routes_.fabric)));
    if (routing || !*repaired_) return routing;
    const TurnRule& near = (*repaired_)->solution.routes->rule;
    routing = as_in_force_under(near);
    for (const bool binds_management : {true, false}) {
        if (!routing) routing = as_in_force_under(implied_by_entries(near, binds_management));
    }
    return routing;
}

// An estimate is not stored, since the next would then be made from it.
const Baseline& EngineCandidates::stored_baseline() const {
    return fresh_ ? baseline_ : setting_.previous_state()->baseline;
}

std::optional<Routing> EngineCandidates::make(Option option) {
    if (option == Option::Keep && !can_keep_all()) return as_in_force();
    if (option == Option::Fresh) route_in_full();
    const Solution& solution = option == Option::Fresh     ? *fresh_
                               : option == Option::Improve ? improved_->solution
                                                           : (*repaired_)->solution;
    return finishing_.finish(copy_of(solution), stored_baseline());
}

// A switch that takes no table may lose pairs whatever the others hold.
std::string EngineCandidates::fault_of(const Routing& routing) const {
    const Verdict& verdict = routing.verdict;
    const bool is_free_of_loops = verdict.hosts.credit_loop.empty() &&
                                  verdict.hosts.looping_pairs + verdict.management.looping_pairs == 0;
    return verdict.safe() || (is_free_of_loops && !in_force_.hindrances.fixed.empty()) ? ""
                                                                                       : first_fault(verdict);
}

Routing* EngineCandidates::checked(Option option) {
    std::optional<Made>& made = made_[raw(option)];
    if (made) return made->routing ? &*made->routing : nullptr;
    std::optional<Routing>& routing = made.emplace(Made{make(option)}).routing;
    if (!routing) return nullptr;
    if (std::string fault = fault_of(*routing); !fault.empty()) {
        setbacks_.push_back(std::move(fault));
        routing.reset();
        return nullptr;
    }
    routing->kept_previous = option != Option::Fresh;
    return &*routing;
}

Candidates* EngineCandidates::from_entries_alone() {
    if (setting_.previous_state() == nullptr) return nullptr;
    if (!alone_) {
        Setting& setting = setting_alone_.emplace(setting_);
        setting.previous =
            &entries_alone_.emplace(Previous{problem_.fabric(), in_force_.tables, nullptr, &in_force_});
        alone_ = std::make_unique<EngineCandidates>(setting, is_intact_);
    }
    return alone_.get();
}

Routing* EngineCandidates::within_direct_reach(Option option) {
    Routing* routing = checked(option);
    Made& made = *made_[raw(option)];
    if (routing != nullptr && !std::exchange(made.tried, made.tried.value_or(Ways::Direct)))
        made.has_plan = plan_change(setting_, *routing, Ways::Direct);
    return made.has_plan && made.tried == Ways::Direct ? routing : nullptr;
}

Routing* EngineCandidates::verified(Option option) {
    Routing* routing = checked(option);
    Made& made = *made_[raw(option)];
    if (routing == nullptr || made.has_plan) return routing;
    try {
        made.tried = Ways::Any;
        made.has_plan = plan_change(setting_, *routing, Ways::Any);
        return routing;
    } catch (const Error& failure) {
        setbacks_.emplace_back(failure.what());
        made.routing.reset();
        return nullptr;
    }
}

}  // namespace ibweave
