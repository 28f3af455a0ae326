#include "routing/strategy.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <optional>

#include "fabric/parallel.h"
#include "routing/balance.h"
#include "routing/dmodk_formula.h"
#include "routing/relief.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Effort is counted in links examined rather than in seconds, so that every machine gets the same tables.
constexpr std::size_t kTrialEffort = 100'000'000;
constexpr std::size_t kFullEffort = 150'000'000;
constexpr unsigned kTrialRounds = 2;
constexpr unsigned kFullRounds = 12;
// The formula keeps shift permutations free of contention, which Quality does not see.
constexpr double kFormulaDiscount = 0.93;
// Detours are not tried for a solution this near the floor.
constexpr double kCloseEnough = 1.10;

class StrategySearch {
public:
    explicit StrategySearch(const Problem& problem) : problem_(problem) {}

    void try_minimal(const Strategy& strategy) {
        // One round over a very large fabric takes longer than all the rest, and seldom beats the formula.
        const bool has_formula = best_ && best_->strategy->formula;
        if (has_formula && is_within(round_effort() > kFullEffort ? 1.25 : 1.04)) return;
        if (is_within(1.0001)) return;
        if (std::optional<Solution> solution = start(strategy, failure_)) finish(std::move(*solution));
    }

    void try_detours(std::vector<const Strategy*> strategies) {
        if (strategies.empty() || is_within(kCloseEnough)) return;
        if (is_within(1.5) && round_effort() > kFullEffort) return;
        const std::size_t affordable = kTrialEffort / (kTrialRounds * round_effort() + 1);
        strategies.resize(std::clamp<std::size_t>(affordable, std::min<std::size_t>(2, strategies.size()),
                                                  strategies.size()));
        std::vector<std::optional<Solution>> trials(strategies.size());
        std::vector<std::string> failures(strategies.size());
        parallel_for(strategies.size(), problem_.threads, [&](std::size_t i, unsigned) {
            trials[i] = start(*strategies[i], failures[i]);
            if (trials[i] && strategies.size() > 1 && !problem_.classes.empty()) run_trial(*trials[i]);
        });
        std::optional<Solution> chosen;
        for (std::size_t i = 0; i < trials.size(); ++i) {
            if (!trials[i]) failure_ = failures[i];
            if (trials[i] && (!chosen || trials[i]->quality.badness(1) < chosen->quality.badness(1)))
                chosen = std::move(trials[i]);
        }
        if (chosen) finish(std::move(*chosen));
    }

    Solution result() {
        if (!best_) throw Mismatch("{}", failure_);
        best_->floor = floor_;
        return std::move(*best_);
    }

private:
    std::size_t round_effort() const {
        const std::size_t lids = problem_.classes.empty() ? 0 : problem_.classes.front().size();
        return lids * (problem_.graph.link_count() + 16 * problem_.graph.size());
    }

    bool is_within(double factor) const { return best_ && best_->quality.peak <= factor * floor_; }

    std::optional<Solution> start(const Strategy& strategy, std::string& failure) const {
        try {
            auto routes = std::make_unique<Routes>(problem_, strategy.rule());
            MulticastBackbone backbone(problem_.graph, routes->rule);
            return Solution{&strategy, std::move(routes), std::move(backbone), {}, 0};
        } catch (const Mismatch& reason) {
            failure = reason.what();
            if (getenv("TRACE")) fprintf(stderr, " %s: %s\n", strategy.name.c_str(), reason.what());
            return std::nullopt;
        }
    }

    void run_trial(Solution& trial) const {
        const HostClass& hosts = problem_.classes.front();
        const Loads loads = balance_with_detours(*trial.routes, hosts, kTrialRounds, kFullEffort);
        trial.quality = {peak_pressure(problem_, loads),
                         BisectionSample(problem_, hosts).bandwidth(*trial.routes)};
        if (getenv("TRACE"))
            fprintf(stderr, " trial %s: %.0f %.4f\n", trial.strategy->name.c_str(), trial.quality.peak,
                    trial.quality.bisection);
    }

    Loads spread(const Strategy& strategy, Routes& routes, const HostClass& hosts) const {
        if (strategy.paths == Paths::Detours)
            return balance_with_detours(routes, hosts, kFullRounds, kFullEffort);
        if (!strategy.formula) return balance_minimal(routes, hosts);
        apply_dmodk(routes, *strategy.formula, hosts);
        return loads_of(routes, hosts);
    }

    void finish(Solution solution) {
        const Strategy& strategy = *solution.strategy;
        for (const HostClass& hosts : problem_.classes) {
            Loads loads = spread(strategy, *solution.routes, hosts);
            ReliefLimits limits{.floor = pressure_floor(problem_, hosts, loads),
                                .detours = strategy.paths == Paths::Detours};
            const bool is_first = &hosts == &problem_.classes.front();
            if (is_first) limits.floor = floor_ = std::max(floor_, limits.floor);
            if (getenv("TRACE"))
                fprintf(stderr, " %s: before relief %.0f %.4f floor %.0f t=%.3f\n", strategy.name.c_str(),
                        peak_pressure(problem_, loads),
                        BisectionSample(problem_, hosts).bandwidth(*solution.routes), limits.floor,
                        clock() * 1e-6);
            const Quality quality = relieve(*solution.routes, hosts, loads, limits);
            if (is_first) solution.quality = quality;
        }
        if (getenv("TRACE"))
            fprintf(stderr, " %s: %.0f %.4f t=%.3f\n", strategy.name.c_str(), solution.quality.peak,
                    solution.quality.bisection, clock() * 1e-6);
        if (!best_ || badness(solution) < badness(*best_)) best_ = std::move(solution);
    }

    double badness(const Solution& solution) const {
        return solution.quality.badness(floor_) * (solution.strategy->formula ? kFormulaDiscount : 1);
    }

    const Problem& problem_;
    std::optional<Solution> best_;
    double floor_ = 0;
    std::string failure_ = "it has no way to route";
};

}  // namespace

Solution solve(const Problem& problem, const std::vector<Strategy>& strategies) {
    StrategySearch search(problem);
    std::vector<const Strategy*> with_detours;
    for (const Strategy& strategy : strategies) {
        if (strategy.paths == Paths::Minimal) {
            search.try_minimal(strategy);
        } else {
            with_detours.push_back(&strategy);
        }
    }
    search.try_detours(std::move(with_detours));
    return search.result();
}

}  // namespace ibweave
