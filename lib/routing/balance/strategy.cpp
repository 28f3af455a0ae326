#include "routing/balance/strategy.h"

#include <algorithm>
#include <optional>

#include "fabric/parallel.h"
#include "routing/balance/lower_peak.h"
#include "routing/balance/rounds.h"
#include "routing/balance/search_bound.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

class StrategySearch {
public:
    explicit StrategySearch(const Problem& problem) : problem_(problem) {}

    void try_minimal(const Strategy& strategy) {
        // One round over a very large fabric takes longer than all the rest, and seldom beats the formula.
        const bool has_formula = best_ && best_->strategy->formula;
        if (has_formula && round_effort() > problem_.budget.detour_effort &&
            is_within(problem_.tuning.formula_close_enough_if_costly))
            return;
        if (has_formula
                ? best_->strategy->keeps_shifts_apart && is_within(problem_.tuning.formula_close_enough)
                : is_within(problem_.tuning.at_bound))
            return;
        if (std::optional<Solution> solution = start(strategy, failure_)) {
            balance(*solution);
            keep_if_better(std::move(*solution));
        }
    }

    void try_detours(std::vector<const Strategy*> strategies) {
        if (strategies.empty() || is_within(problem_.tuning.close_enough)) return;
        if (is_within(problem_.tuning.close_enough_if_costly) &&
            round_effort() > problem_.budget.detour_effort)
            return;
        const std::size_t affordable =
            problem_.budget.set_up_effort / (problem_.graph.size() * problem_.graph.link_count() + 1);
        strategies.resize(std::min(strategies.size(), std::max(affordable, problem_.budget.fewest_trials)));
        const HostClass sample = trial_hosts(strategies.size());
        std::vector<std::optional<Solution>> trials(strategies.size());
        std::vector<std::string> failures(strategies.size());
        parallel_for(strategies.size(), problem_.threads, [&](std::size_t i, unsigned) {
            trials[i] = start(*strategies[i], failures[i]);
            if (trials[i] && strategies.size() > 1 && !sample.empty()) run_trial(*trials[i], sample);
        });
        std::vector<Solution> finalists;
        for (std::size_t i = 0; i < trials.size(); ++i) {
            if (trials[i]) {
                finalists.push_back(std::move(*trials[i]));
            } else {
                failure_ = failures[i];
            }
        }
        std::stable_sort(finalists.begin(), finalists.end(), [](const Solution& a, const Solution& b) {
            return a.quality.peak < b.quality.peak;
        });
        finalists.resize(std::min(finalists.size(), problem_.budget.finalists));
        parallel_for(finalists.size(), problem_.threads,
                     [&](std::size_t i, unsigned) { balance(finalists[i]); });
        for (Solution& finalist : finalists) keep_if_better(std::move(finalist));
    }

    Solution result() {
        if (!best_) throw Mismatch("{}", failure_);
        best_->bound = bound_;
        return std::move(*best_);
    }

private:
    std::size_t round_effort() const {
        const std::size_t lids = problem_.classes.empty() ? 0 : problem_.classes.front().size();
        return lids * (problem_.graph.link_count() + Budget::kEffortPerSwitch * problem_.graph.size());
    }

    bool is_within(double factor) const { return best_ && best_->quality.peak <= factor * bound_; }

    std::optional<Solution> start(const Strategy& strategy, std::string& failure) const {
        try {
            return Solution::start(problem_, strategy, strategy.rule());
        } catch (const Mismatch& reason) {
            failure = reason.what();
            return std::nullopt;
        }
    }

    // As many as the effort allows, spread evenly.
    HostClass trial_hosts(std::size_t trials) const {
        if (problem_.classes.empty()) return {};
        const HostClass& all = problem_.classes.front();
        const std::size_t stride =
            1 + trials * problem_.budget.trial_rounds * round_effort() / problem_.budget.trial_effort;
        HostClass sample;
        std::size_t ports = 0;
        for (const Destination& to : all) {
            ports += to.offset == 0;
            if ((ports - 1) % stride == 0) sample.push_back(to);
        }
        return sample;
    }

    void run_trial(Solution& trial, const HostClass& hosts) const {
        const Loads loads = balance_with_detours(*trial.routes, hosts, problem_.budget.trial_rounds);
        trial.quality = {problem_.model.soft_peak(loads)};
    }

    Loads spread(const Strategy& strategy, Routes& routes, const HostClass& hosts) const {
        if (strategy.paths == Paths::Detours)
            return balance_with_detours(routes, hosts, problem_.budget.detour_rounds);
        if (strategy.paths == Paths::Unique) {
            for (const Destination& to : hosts) routes.use_shortest_tree(to);
        } else if (strategy.formula) {
            strategy.formula(routes, hosts);
        } else {
            return balance_minimal(routes, hosts);
        }
        return loads_of(routes, hosts);
    }

    void balance(Solution& solution) const {
        const Strategy& strategy = *solution.strategy;
        for (const HostClass& hosts : problem_.classes) {
            Loads loads = spread(strategy, *solution.routes, hosts);
            PeakLimits limits{.bound = search_bound(problem_, hosts, loads),
                              .detours = strategy.paths == Paths::Detours};
            const bool is_first = &hosts == &problem_.classes.front();
            if (is_first) limits.bound = solution.bound = std::max(bound_, limits.bound);
            // Such routes end the search, so their bandwidth is compared with no other.
            const double peak = problem_.model.peak(loads);
            const bool is_final =
                peak <= limits.bound && (strategy.paths == Paths::Unique || strategy.keeps_shifts_apart);
            const Quality quality =
                is_final ? Quality{peak} : lower_peak(*solution.routes, hosts, loads, limits);
            if (is_first) solution.quality = quality;
        }
    }

    void keep_if_better(Solution solution) {
        bound_ = std::max(bound_, solution.bound);
        if (!best_ || score(solution) < score(*best_)) best_ = std::move(solution);
    }

    double score(const Solution& solution) const {
        return LoadModel::score(solution.quality, problem_.tuning.near_bound * bound_) *
               (solution.strategy->keeps_shifts_apart ? problem_.tuning.formula_discount : 1);
    }

    const Problem& problem_;
    std::optional<Solution> best_;
    double bound_ = 0;
    std::string failure_ = "it has no way to route";
};

}  // namespace

Solution Solution::start(const Problem& problem, const Strategy& strategy, TurnRule rule) {
    auto routes = std::make_unique<Routes>(problem, std::move(rule));
    MulticastBackbone backbone(problem.graph, routes->rule);
    return {&strategy, std::move(routes), std::move(backbone)};
}

Solution solve(const Problem& problem, const std::vector<Strategy>& strategies) {
    StrategySearch search(problem);
    std::vector<const Strategy*> with_detours;
    for (const Strategy& strategy : strategies) {
        if (strategy.paths != Paths::Detours) {
            search.try_minimal(strategy);
        } else {
            with_detours.push_back(&strategy);
        }
    }
    search.try_detours(std::move(with_detours));
    return search.result();
}

}  // namespace ibweave
