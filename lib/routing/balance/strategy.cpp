#include "routing/balance/strategy.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "fabric/parallel.h"
#include "routing/balance/lower_peak.h"
#include "routing/balance/rounds.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Effort is counted in links examined rather than in seconds, so that every machine gets the same tables.
constexpr std::size_t kSetUpEffort = 10'000'000;
constexpr std::size_t kFewestTrials = 3;
constexpr std::size_t kFinalists = 2;
constexpr std::size_t kTrialEffort = 130'000'000;
constexpr std::size_t kFullEffort = 100'000'000;
constexpr unsigned kTrialRounds = 2;
constexpr unsigned kFullRounds = 12;
// The formula keeps shift permutations free of contention, which Quality does not see.
constexpr double kFormulaDiscount = 0.9;
// Detours are not tried for a solution this near the search bound.
constexpr double kCloseEnough = 1.10;

// The 16-norm of the scaled loads. After a short trial, the peak itself is mostly chance.
double soft_peak(const Problem& problem, const Loads& loads) {
    constexpr int kSquarings = 4;
    double sum = 0;
    for (const Link& link : problem.graph.all_links()) {
        double power = loads[link.channel] * problem.rate_factor[link.channel];
        for (int i = 0; i < kSquarings; ++i) power *= power;
        sum += power;
    }
    for (int i = 0; i < kSquarings; ++i) sum = std::sqrt(sum);
    return sum;
}

class StrategySearch {
public:
    explicit StrategySearch(const Problem& problem) : problem_(problem) {}

    void try_minimal(const Strategy& strategy) {
        // One round over a very large fabric takes longer than all the rest, and seldom beats the formula.
        const bool has_formula = best_ && best_->strategy->formula;
        if (has_formula && round_effort() > kFullEffort && is_within(1.25)) return;
        if (has_formula ? best_->strategy->keeps_shifts_apart && is_within(1.04) : is_within(1.0001)) return;
        if (std::optional<Solution> solution = start(strategy, failure_)) {
            balance(*solution);
            keep_if_better(std::move(*solution));
        }
    }

    void try_detours(std::vector<const Strategy*> strategies) {
        if (strategies.empty() || is_within(kCloseEnough)) return;
        if (is_within(1.5) && round_effort() > kFullEffort) return;
        const std::size_t affordable =
            kSetUpEffort / (problem_.graph.size() * problem_.graph.link_count() + 1);
        strategies.resize(std::min(strategies.size(), std::max(affordable, kFewestTrials)));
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
        finalists.resize(std::min(finalists.size(), kFinalists));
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
        return lids * (problem_.graph.link_count() + 16 * problem_.graph.size());
    }

    bool is_within(double factor) const { return best_ && best_->quality.peak <= factor * bound_; }

    std::optional<Solution> start(const Strategy& strategy, std::string& failure) const {
        try {
            auto routes = std::make_unique<Routes>(problem_, strategy.rule());
            MulticastBackbone backbone(problem_.graph, routes->rule);
            return Solution{&strategy, std::move(routes), std::move(backbone), {}, 0};
        } catch (const Mismatch& reason) {
            failure = reason.what();
            return std::nullopt;
        }
    }

    // As many as the effort allows, spread evenly.
    HostClass trial_hosts(std::size_t trials) const {
        if (problem_.classes.empty()) return {};
        const HostClass& all = problem_.classes.front();
        const std::size_t stride = 1 + trials * kTrialRounds * round_effort() / kTrialEffort;
        HostClass sample;
        std::size_t ports = 0;
        for (const Destination& to : all) {
            ports += to.offset == 0;
            if ((ports - 1) % stride == 0) sample.push_back(to);
        }
        return sample;
    }

    void run_trial(Solution& trial, const HostClass& hosts) const {
        const Loads loads = balance_with_detours(*trial.routes, hosts, kTrialRounds, kFullEffort);
        trial.quality = {soft_peak(problem_, loads)};
    }

    Loads spread(const Strategy& strategy, Routes& routes, const HostClass& hosts) const {
        if (strategy.paths == Paths::Detours)
            return balance_with_detours(routes, hosts, kFullRounds, kFullEffort);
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
            const double peak = peak_scaled_load(problem_, loads);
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
        return solution.quality.score(bound_) *
               (solution.strategy->keeps_shifts_apart ? kFormulaDiscount : 1);
    }

    const Problem& problem_;
    std::optional<Solution> best_;
    double bound_ = 0;
    std::string failure_ = "it has no way to route";
};

}  // namespace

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
