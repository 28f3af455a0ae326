#include "routing/repair/reroute.h"

#include <algorithm>

#include "routing/repair/mending.h"
#include "routing/rules/fitted_order.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Nothing if the rule no longer connects everything.
std::optional<Solution> under(const Problem& problem, const Solution& fresh, TurnRule rule) {
    try {
        return Solution::start(problem, *fresh.strategy, std::move(rule));
    } catch (const Mismatch&) {
        return std::nullopt;
    }
}

// Of the engine's rules, and up/down in an order fitted to the old entries, the one that forbids the fewest.
Solution under_likeliest_rule(const Problem& problem, const FreshStart& start, const OldRoutes& old) {
    const Solution& fresh = start.solution;
    const TurnRule& fresh_rule = fresh.routes->rule;
    std::optional<Solution> best;
    std::size_t fewest = old.illegal_entries(fresh_rule);
    const auto consider = [&](TurnRule rule) {
        const std::size_t illegal = old.illegal_entries(rule);
        std::optional<Solution> viable =
            illegal < fewest ? under(problem, fresh, std::move(rule)) : std::nullopt;
        if (!viable) return;
        best = std::move(viable);
        fewest = illegal;
    };
    for (const Strategy& strategy : start.strategies) {
        if (fewest > 0) consider(strategy.rule());
    }
    const std::size_t entries = old.destinations().size() * problem.graph.size();
    std::size_t tries = problem.budget.kindred_effort / entries;
    for (const Strategy& strategy : start.strategies) {
        for (std::size_t i = 0; i < strategy.kindred_rules.size() && tries > 0 && fewest > 0; ++i, --tries)
            consider(strategy.kindred_rules[i]());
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
    if (best) return std::move(*best);
    return {fresh.strategy, std::make_unique<Routes>(fresh.routes->without_entries()), fresh.backbone};
}

}  // namespace

std::optional<Solution> reroute(const Problem& problem, const FreshStart& fresh,
                                const PreviousRoutes& previous, const RerouteLimits& limits) {
    const OldRoutes old(problem, previous);
    const bool has_gained = !old.gained_links().empty();
    if ((has_gained && fresh.is_optimum) || old.agrees_with(fresh.solution.routes->tables))
        return std::nullopt;
    const Mending mending(problem, *fresh.solution.routes, *fresh.solution.strategy, fresh.host_order, old);

    // The kept rule has no rank for a gained link. The likeliest then stands in for it.
    std::optional<TurnRule> rule = has_gained ? std::nullopt : old.rule();
    std::optional<Solution> kept = rule ? under(problem, fresh.solution, std::move(*rule)) : std::nullopt;
    Mending::Outcome outcome;
    if (kept && (outcome = mending.run(*kept->routes, limits.rebalance)).is_balanced) return kept;

    // Better balance is worth another rule, but not the loss of packets.
    Solution likeliest = under_likeliest_rule(problem, fresh, old);
    const Mending::Outcome other = mending.run(*likeliest.routes, limits.rebalance);
    const bool is_as_quiet = old.illegal_entries(likeliest.routes->rule) == 0;
    if (other.is_balanced && (!kept || is_as_quiet || outcome.peak_over_fresh > limits.lossy ||
                              limits.can_reach_without_loss(*likeliest.routes)))
        return likeliest;
    if (!kept && (is_as_quiet || limits.can_reach_without_loss(*likeliest.routes))) {
        kept = std::move(likeliest);
        outcome = other;
    }
    if (!kept || outcome.peak_over_fresh > limits.lossy) return std::nullopt;

    // Tables that we find may be our own, kept for this very reason, unless they obey the fresh rule.
    const Routes& anew = *fresh.solution.routes;
    const bool may_be_ours = previous.rule == nullptr && is_as_quiet && old.illegal_entries(anew.rule) > 0;
    if (!may_be_ours && limits.can_reach_without_loss(anew)) return std::nullopt;
    return kept;
}

}  // namespace ibweave
