#include "routing/repair/reroute.h"

#include <algorithm>
#include <map>

#include "routing/repair/implied_rule.h"
#include "routing/rules/completed_rule.h"
#include "routing/rules/fitted_order.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// By how many old entries each forbids. Rules that tie there are mostly alike, so one stands for them.
using RankedRules = std::map<std::size_t, TurnRule>;

// Nothing if the rule no longer connects everything.
std::optional<Solution> under(const Problem& problem, const Strategy* strategy, TurnRule rule) {
    try {
        return Solution::start(problem, strategy, std::move(rule));
    } catch (const Mismatch&) {
        return std::nullopt;
    }
}

// Of the engine's rules, and up/down in an order fitted to the old entries, the one that forbids the fewest.
// The next few go to `runners_up`.
Solution under_likeliest_rule(const Problem& problem, const FreshStart& start, const OldRoutes& old,
                              RankedRules& runners_up) {
    const Solution& fresh = start.solution;
    const TurnRule& fresh_rule = fresh.routes->rule;
    std::optional<Solution> best;
    // Other layers are a change too, if a smaller one than any entry.
    const auto misfits = [&](const TurnRule& rule) {
        return 2 * old.illegal_entries(rule) + old.has_other_layers(rule);
    };
    std::size_t fewest = misfits(fresh_rule);
    const auto keep_in_reserve = [&](std::size_t illegal, const TurnRule& rule) {
        runners_up.emplace(illegal, rule);
        if (runners_up.size() > problem.tuning.reroute.rules_in_reserve)
            runners_up.erase(std::prev(runners_up.end()));
    };
    const auto consider = [&](TurnRule rule) {
        const std::size_t illegal = misfits(rule);
        if (illegal >= fewest) return keep_in_reserve(illegal, rule);
        std::optional<Solution> viable = under(problem, fresh.strategy, std::move(rule));
        if (!viable) return;
        keep_in_reserve(fewest, best ? best->routes->rule : fresh_rule);
        best = std::move(viable);
        fewest = illegal;
    };
    for (const Strategy& strategy : start.strategies) {
        if (fewest > 0) consider(strategy.rule());
    }
    // Completion puts a gained link on the first layer, which suits only a rule that has no other.
    if (const std::optional<TurnRule> kept = old.rule(); kept && kept->layer_count() == 1 && fewest > 0)
        consider(completed(problem.graph, *kept));
    std::size_t tries = problem.tuning.reroute.variants_effort / old.sampled_entries();
    for (const Strategy& strategy : start.strategies) {
        for (std::size_t i = 0; i < strategy.rule_variants.size() && tries > 0 && fewest > 0; ++i, --tries)
            consider(strategy.rule_variants[i]());
    }
    if (fewest > 0) {
        ForwardingTables arriving = old.tables();
        old.clear_unsound(arriving, nullptr);
        const auto fitted = [&](bool free_first_hop) {
            return up_down_rule(problem.graph,
                                fitted_order(problem, arriving, free_first_hop, fresh_rule.growth_order));
        };
        consider(fitted(false));
        if (fewest > 0 && problem.layers > 1) consider(with_free_first_hop(problem.graph, fitted(true)));
    }
    // Nearly all entries of our own tables obey a rule of ours, which sets them apart from another engine's.
    const std::size_t straying = fewest / 2;
    if (fewest > 0 && old.is_of_unknown_origin() &&
        straying <= problem.tuning.reroute.own_tables_stray * old.sampled_entries()) {
        const TurnRule near = best ? best->routes->rule : fresh_rule;
        const bool may_free_management = std::ranges::any_of(
            start.strategies, [](const Strategy& strategy) { return !strategy.rule().binds_management; });
        for (const bool binds_management : {true, false}) {
            if (fewest == 0 || !(binds_management || may_free_management)) break;
            if (std::optional<TurnRule> rule = implied_rule(problem, old, near, binds_management))
                consider(std::move(*rule));
        }
    }
    if (best) return std::move(*best);
    return {fresh.strategy, std::make_unique<Routes>(fresh.routes->without_entries()), fresh.backbone};
}

// Without their state, only their entries tell.
bool are_for_another_root(const Problem& problem, const Solution& fresh, const OldRoutes& old) {
    return old.is_of_unknown_origin() && problem.roles.roots.size() == 1 &&
           old.illegal_entries(fresh.routes->rule) >
               problem.tuning.reroute.same_root_stray * old.sampled_entries();
}

// Of the kept rules, only up/down has a rank ready for a gained link.
std::optional<TurnRule> kept_rule_for_all_links(const Problem& problem, const OldRoutes& old) {
    std::optional<TurnRule> kept = old.rule();
    if (!kept || old.gained_links().empty()) return kept;
    TurnRule rule = up_down_rule(problem.graph, kept->growth_order);
    if (kept->layer_count() > 1) rule = with_free_first_hop(problem.graph, rule);
    if (!kept->binds_management || old.illegal_entries(rule) > 0) return std::nullopt;
    return rule;
}

}  // namespace

std::optional<Solution> reroute_in_place(const Problem& problem, const Baseline& last, bool is_optimum,
                                         const PreviousRoutes& previous, double threshold) {
    const std::optional<Baseline> baseline = last.carried_to(problem);
    if (!baseline) return std::nullopt;
    const OldRoutes old(problem, previous);
    // The formula has the best place for a new host, and for a cable that makes the fabric whole.
    if ((old.new_hosts() > 0 && baseline->has_formula) || (!old.gained_links().empty() && is_optimum))
        return std::nullopt;
    std::optional<TurnRule> rule = kept_rule_for_all_links(problem, old);
    std::optional<Solution> kept = rule ? under(problem, nullptr, std::move(*rule)) : std::nullopt;
    const std::vector<EndpointId> no_order;
    if (kept && Repair(problem, *baseline, nullptr, no_order, old).run(*kept->routes, threshold).is_balanced)
        return kept;
    return std::nullopt;
}

std::optional<Rerouted> reroute(const Problem& problem, const FreshStart& fresh,
                                const PreviousRoutes& previous, const RerouteLimits& limits) {
    const OldRoutes old(problem, previous);
    const bool has_gained = !old.gained_links().empty();
    if ((has_gained && fresh.is_optimum) || old.agrees_with(fresh.solution.routes->tables) ||
        are_for_another_root(problem, fresh.solution, old))
        return std::nullopt;
    // Another engine may match the optimum's peak load, and still fall far short of its bandwidth.
    const Baseline baseline = Baseline::of(fresh.solution);
    const Repair repairing(problem, baseline, fresh.solution.routes.get(), fresh.host_order, old,
                           fresh.is_optimum && old.is_of_unknown_origin());
    const auto repaired = [&](Solution solution) {
        const Repair::Outcome outcome = repairing.run(*solution.routes, limits.rebalance);
        return Rerouted{std::move(solution), outcome};
    };
    const auto is_worth_a_loss = [&](const Repair::Outcome& outcome) {
        double limit = outcome.is_booting ? limits.rebalance : limits.lossy;
        if (old.is_of_unknown_origin()) limit = std::min(limit, problem.tuning.reroute.foreign_above);
        return !outcome.is_balanced && outcome.peak_over_fresh > limit;
    };

    // The kept rule has no rank for a gained link. The likeliest then stands in for it.
    std::optional<Rerouted> kept;
    if (std::optional<TurnRule> rule = has_gained ? std::nullopt : old.rule()) {
        if (std::optional<Solution> start = under(problem, fresh.solution.strategy, std::move(*rule)))
            kept = repaired(std::move(*start));
    }
    if (kept && kept->outcome.is_balanced) return kept;

    // Better balance is worth another rule, but not the loss of packets.
    RankedRules runners_up;
    Rerouted likeliest = repaired(under_likeliest_rule(problem, fresh, old, runners_up));
    const auto is_lossless = [&](const Rerouted& rerouted) {
        const Routes& routes = *rerouted.solution.routes;
        return old.illegal_entries(routes.rule) == 0 || limits.can_reach_without_loss(routes);
    };
    if (!kept && is_lossless(likeliest)) {
        if (likeliest.outcome.is_balanced) return likeliest;
        kept = std::move(likeliest);
    } else {
        // Where the rule must change, another may lose nothing.
        std::size_t tries =
            problem.tuning.reroute.reserve_effort / (old.destinations().size() * problem.graph.size());
        for (auto next = runners_up.begin(); !kept && next != runners_up.end() && tries-- > 0; ++next) {
            std::optional<Solution> start = under(problem, fresh.solution.strategy, std::move(next->second));
            if (start) kept = repaired(std::move(*start));
            if (kept && !is_lossless(*kept)) kept.reset();
        }
        if (kept && kept->outcome.is_balanced) return kept;
        if (likeliest.outcome.is_balanced && (kept ? is_worth_a_loss(kept->outcome) || is_lossless(likeliest)
                                                   : !limits.can_reach_without_loss(*fresh.solution.routes)))
            return likeliest;
    }
    if (!kept || is_worth_a_loss(kept->outcome) || limits.can_reach_without_loss(*fresh.solution.routes))
        return std::nullopt;
    return kept;
}

}  // namespace ibweave
