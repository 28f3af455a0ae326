#include "routing/repair/reroute.h"

#include <algorithm>

#include "routing/balance/lower_peak.h"
#include "routing/balance/rounds.h"
#include "routing/repair/tree_repair.h"
#include "routing/rules/fitted_order.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

class Rerouting {
public:
    Rerouting(const Problem& problem, const Solution& fresh, const OldRoutes& old)
        : problem_(problem), fresh_(fresh), old_(old), detours_(fresh.strategy->paths == Paths::Detours) {}

    // Nothing if the rule no longer connects everything.
    std::optional<Solution> under(TurnRule rule) const {
        try {
            return Solution::start(problem_, *fresh_.strategy, std::move(rule));
        } catch (const Mismatch&) {
            return std::nullopt;
        }
    }

    // Of the engine's rules, and up/down in an order fitted to the old entries, the one that forbids the
    // fewest.
    Solution under_likeliest_rule(const std::vector<Strategy>& strategies) const {
        const TurnRule& fresh_rule = fresh_.routes->rule;
        std::optional<Solution> best;
        std::size_t fewest = old_.illegal_entries(fresh_rule);
        const auto consider = [&](TurnRule rule) {
            const std::size_t illegal = old_.illegal_entries(rule);
            std::optional<Solution> viable = illegal < fewest ? under(std::move(rule)) : std::nullopt;
            if (!viable) return;
            best = std::move(viable);
            fewest = illegal;
        };
        for (const Strategy& strategy : strategies) {
            if (fewest > 0) consider(strategy.rule());
        }
        if (fewest > 0) {
            ForwardingTables arriving = old_.tables();
            old_.clear_unsound(arriving, nullptr);
            const auto fitted = [&](bool free_first_hop) {
                return up_down_rule(problem_.graph, fitted_order(problem_, arriving, free_first_hop,
                                                                 fresh_rule.growth_order));
            };
            consider(fitted(false));
            if (fewest > 0 && fresh_rule.layer_count() > 1)
                consider(with_free_first_hop(problem_.graph, fitted(true)));
        }
        if (best) return std::move(*best);
        return {fresh_.strategy, std::make_unique<Routes>(fresh_.routes->without_entries()), fresh_.backbone};
    }

    // Keeps each old entry that works under the rule, and fills in the rest. False if the balance stays too
    // far from that of the fresh routes.
    bool mend(Routes& routes, double threshold) const {
        routes.tables = old_.tables();
        for (const Destination& to : old_.destinations()) {
            if (old_.is_new(to) && !is_built_anew(to))
                std::ranges::copy(fresh_.routes->tree(to), routes.tree(to).begin());
        }
        old_.clear_unsound(routes.tables, &routes.rule);
        Loads unused(problem_.graph.channel_count());
        TreeRepair repair(routes, unused, false);
        for (const Destination& to : problem_.management) repair.mend(to, old_.tables().toward(to.lid));
        return std::ranges::all_of(problem_.classes, [&](const HostClass& hosts) {
            Loads loads = fill_in(routes, hosts);
            return rebalance(routes, hosts, loads, threshold);
        });
    }

private:
    // A formula has a place for a new host; otherwise its tree is fitted to the present loads.
    bool is_built_anew(const Destination& to) const {
        return old_.is_new(to) && !fresh_.strategy->formula &&
               problem_.fabric().endpoints()[to.endpoint].is_host();
    }

    Loads fill_in(Routes& routes, const HostClass& hosts) const {
        Loads loads = loads_of(routes, hosts);
        TreeRepair repair(routes, loads, detours_);
        HostClass added;
        for (const Destination& to : hosts) {
            if (is_built_anew(to)) {
                added.push_back(to);
            } else {
                repair.mend(to, old_.tables().toward(to.lid));
            }
        }
        loads = loads_of(routes, hosts);
        add_destinations(routes, added, detours_, loads);
        return loads;
    }

    // Moves the new entries among themselves and, only if that is not enough after a fault, working ones too.
    bool rebalance(Routes& routes, const HostClass& hosts, Loads& loads, double threshold) const {
        const double fresh_peak = problem_.model.peak(loads_of(*fresh_.routes, hosts));
        // In a small fabric one route more or less is a large fraction, and no reason to move others.
        const double highest =
            std::max(threshold * fresh_peak, fresh_peak + problem_.demand.toward_all().heaviest);
        PeakLimits limits{.good_enough = fresh_peak, .detours = detours_, .keep = &old_.tables()};
        if (lower_peak(routes, hosts, loads, limits).peak <= highest) return true;
        limits = {.good_enough = (fresh_peak + highest) / 2, .detours = detours_};
        return old_.has_lost_a_route() && lower_peak(routes, hosts, loads, limits).peak <= highest;
    }

    const Problem& problem_;
    const Solution& fresh_;
    const OldRoutes& old_;
    bool detours_;
};

}  // namespace

std::optional<Solution> reroute(const Problem& problem, const std::vector<Strategy>& strategies,
                                const Solution& fresh, const PreviousRoutes& previous, double threshold) {
    const OldRoutes old(problem, previous);
    if (old.has_gained_a_cable() || old.agrees_with(fresh.routes->tables)) return std::nullopt;
    const Rerouting rerouting(problem, fresh, old);
    if (std::optional<TurnRule> kept = old.rule()) {
        std::optional<Solution> solution = rerouting.under(std::move(*kept));
        if (solution && rerouting.mend(*solution->routes, threshold)) return solution;
    }
    Solution solution = rerouting.under_likeliest_rule(strategies);
    if (rerouting.mend(*solution.routes, threshold)) return solution;
    return std::nullopt;
}

}  // namespace ibweave
