#include "routing/balance/strategy_search.h"

#include <algorithm>
#include <deque>

#include "routing/balance/bandwidth_sample.h"
#include "routing/balance/lower_peak.h"
#include "routing/balance/rounds.h"
#include "routing/balance/search_bound.h"
#include "routing/balance/tenant_parting.h"
#include "routing/balance/tenant_spreading.h"
#include "routing/balance/tree_trading.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Whose traffic the strategies balance.
enum class Lead : std::uint8_t { TheRest, AllHosts };

class StrategySearch {
public:
    StrategySearch(const Problem& problem, const std::vector<EndpointId>& host_order, Lead lead)
        : problem_(problem), budget_(problem.budget), host_order_(host_order), lead_(lead) {
        for (const HostClass& hosts : problem.classes)
            leading_.push_back(problem.demand.possible().classes.empty() ? hosts : first_lids_of(hosts));
        for (HostClass& hosts : leading_) {
            for (Destination& to : hosts) to.senders = lead == Lead::AllHosts ? kAllHosts : to.senders;
        }
    }

    bool is_worth_a_try(const Strategy& strategy) const {
        if (strategy.is_left_unbalanced) return best_ == nullptr;
        const Tuning& tuning = problem_.tuning;
        const bool is_minimal = strategy.paths == Paths::Minimal;
        const Tuning::Tolerance& tolerance = is_minimal ? tuning.for_minimal : tuning.for_detours;
        const bool is_even = problem_.demand.leading().evenness() >= tuning.least_evenness;
        double factor = is_minimal && !is_even ? 0 : tolerance.usual;
        if (round_effort() > budget_.large_round) factor = tolerance.in_large_fabric;
        if (round_effort() > budget_.small_round) factor = std::max(factor, strategy.tried_above);
        return best_ == nullptr || best_->quality.peak > factor * bound_;
    }

    void try_in_full(const Strategy& strategy) {
        Entrant& entrant = enter(strategy);
        if (start(entrant)) balance(entrant);
        rank();
    }

    void try_after_trials(std::span<const Strategy* const> strategies) {
        const std::size_t set_up = problem_.graph.size() * problem_.graph.link_count() + 1;
        const std::size_t affordable = std::max(
            budget_.set_up_effort / set_up,
            std::clamp<std::size_t>(budget_.set_up_effort_for_fewest / set_up, 1, budget_.fewest_trials));
        std::vector<Entrant*> field;
        for (const Strategy* strategy : strategies) {
            if (field.size() < affordable && is_worth_a_try(*strategy)) field.push_back(&enter(*strategy));
        }
        const HostClass sample = trial_hosts(field.size());
        problem_.workers.for_each(field.size(), [&](std::size_t i, unsigned) {
            if (start(*field[i]) && field.size() > 1 && !sample.empty()) run_trial(*field[i], sample);
        });
        keep_finalists(field);
        problem_.workers.for_each(field.size(), [&](std::size_t i, unsigned) { balance(*field[i]); });
        rank();
    }

    void try_last_resorts(std::span<const Strategy* const> strategies) {
        const std::size_t affordable = budget_.last_resort_effort / (round_effort() + 1);
        for (const Strategy* strategy : strategies.first(std::min(affordable, strategies.size()))) {
            if (is_worth_a_try(*strategy)) try_in_full(*strategy);
        }
    }

    std::pair<Solution, StrategyChoice> result() {
        if (best_ == nullptr)
            throw Mismatch("{}", entrants_.empty() ? "it has no way to route" : entrants_.back().reason);
        best_->outcome = StrategyResult::Outcome::Won;
        Solution& solution = best_->solution;
        for (std::size_t i = 0; i < leading_.size(); ++i) {
            if (leading_[i].size() < problem_.classes[i].size())
                solution.peaks[i] = add_other_lids(solution, problem_.classes[i]);
        }
        if (problem_.classes.size() > 1 && !solution.strategy->is_left_unbalanced) balance_whole(solution);
        if (!problem_.demand.possible().classes.empty()) serve_classes(solution);
        return {std::move(best_->solution),
                StrategyChoice{std::vector<StrategyResult>(entrants_.begin(), entrants_.end()), bound_,
                               best_->quality.peak}};
    }

private:
    struct Entrant : StrategyResult {
        Solution solution{};
        double bound = 0;
    };

    std::size_t round_effort() const {
        const std::size_t lids = leading_.empty() ? 0 : leading_.front().size();
        return lids * problem_.tree_effort();
    }

    Entrant& enter(const Strategy& strategy) {
        return entrants_.emplace_back(Entrant{{strategy.name, strategy.paths}, {&strategy, nullptr, {}}});
    }

    bool start(Entrant& entrant) const {
        try {
            const Strategy& strategy = *entrant.solution.strategy;
            problem_.progress.note("trying " + strategy.name);
            entrant.solution = Solution::start(problem_, &strategy, strategy.rule());
            return true;
        } catch (const Mismatch& reason) {
            entrant.outcome = StrategyResult::Outcome::Unfit;
            entrant.reason = reason.what();
            return false;
        }
    }

    // As many as the effort allows, spread evenly.
    HostClass trial_hosts(std::size_t trials) const {
        if (problem_.classes.empty()) return {};
        const std::size_t stride = 1 + trials * budget_.trial_rounds * round_effort() / budget_.trial_effort;
        HostClass sample;
        std::size_t ports = 0;
        for (const Destination& to : leading_.front()) {
            ports += to.offset == 0;
            if ((ports - 1) % stride == 0) sample.push_back(to);
        }
        return sample;
    }

    void run_trial(Entrant& entrant, const HostClass& hosts) const {
        entrant.trial_score = trial_with_detours(*entrant.solution.routes, hosts);
    }

    void keep_finalists(std::vector<Entrant*>& field) const {
        std::erase_if(
            field, [](const Entrant* entrant) { return entrant->outcome == StrategyResult::Outcome::Unfit; });
        std::stable_sort(field.begin(), field.end(),
                         [](const Entrant* a, const Entrant* b) { return a->trial_score < b->trial_score; });
        const std::size_t finalists =
            round_effort() > budget_.small_round
                ? 1
                : std::max(budget_.finalists_if_small, budget_.finalist_effort / (round_effort() + 1));
        for (; field.size() > finalists; field.pop_back()) {
            field.back()->outcome = StrategyResult::Outcome::LostTrial;
            field.back()->solution.routes.reset();
        }
    }

    // Routes `hosts` and returns their loads. A formula writes all LIDs of their ports at once.
    static Loads spread(const Strategy& strategy, Routes& routes, const HostClass& all_lids,
                        const HostClass& hosts) {
        if (strategy.formula) {
            strategy.formula(routes, all_lids);
            return loads_of(routes, hosts);
        }
        return strategy.paths == Paths::Detours ? balance_with_detours(routes, hosts)
                                                : balance_minimal(routes, hosts);
    }

    static PeakLimits limits_for(const Strategy& strategy, double bound) {
        return {.bound = bound,
                .detours = strategy.paths == Paths::Detours,
                .is_levelled = strategy.has_trial(),
                .moves_nothing = strategy.is_left_unbalanced};
    }

    void balance(Entrant& entrant) const {
        const Strategy& strategy = *entrant.solution.strategy;
        Routes& routes = *entrant.solution.routes;
        for (std::size_t i = 0; i < leading_.size(); ++i) {
            const HostClass& hosts = leading_[i];
            const bool is_first = i == 0;
            Loads loads = spread(strategy, routes, problem_.classes[i], hosts);
            const double bound = std::max(search_bound(problem_, hosts, loads), is_first ? bound_ : 0);
            const Quality quality = lower_peak(routes, hosts, loads, limits_for(strategy, bound));
            entrant.solution.peaks.push_back(quality.peak);
            if (!is_first) continue;
            entrant.bound = bound;
            entrant.quality = quality;
            entrant.quality.shift =
                BandwidthSample::of_shifts(problem_, hosts, host_order_).bandwidth(routes);
        }
    }

    // They make way for the first LIDs, which most applications use alone. Returns the peak of all.
    double add_other_lids(Solution& solution, const HostClass& hosts) const {
        const Strategy& strategy = *solution.strategy;
        Routes& routes = *solution.routes;
        HostClass others = hosts;
        std::erase_if(others, [](const Destination& to) { return to.offset == 0; });
        if (!strategy.formula) spread(strategy, routes, hosts, others);
        Loads loads = loads_of(routes, hosts);
        PeakLimits limits = limits_for(strategy, search_bound(problem_, hosts, loads));
        limits.keeps_first_lids = true;
        return lower_peak(routes, hosts, loads, limits).peak;
    }

    void serve_classes(Solution& solution) const {
        Routes& routes = *solution.routes;
        const bool stays = solution.strategy->is_left_unbalanced;
        if (!stays && lead_ == Lead::TheRest) spread_hosts_set_aside(routes);
        if (!stays && !part_tenants(routes)) spread_tenants(routes);
        solution.served = level_classes(routes, {.detours = solution.strategy->paths == Paths::Detours,
                                                 .moves_nothing = stays,
                                                 .lowers_the_rest = lead_ == Lead::AllHosts});
        note_peaks(solution);
    }

    void note_peaks(Solution& solution) const {
        for (std::size_t i = 0; i < solution.peaks.size(); ++i)
            solution.peaks[i] = problem_.model.peak(loads_of(*solution.routes, problem_.classes[i]));
    }

    // Where the classes' peaks fall on one channel, all hosts are balanced as one, and then trade their
    // trees.
    void balance_whole(Solution& solution) const {
        Routes& routes = *solution.routes;
        HostClass all;
        for (const HostClass& hosts : problem_.classes) all.insert(all.end(), hosts.begin(), hosts.end());
        std::ranges::stable_sort(all, {}, &Destination::endpoint);
        Loads loads = loads_of(routes, all);
        const double apart = problem_.model.peak(loads), bound = search_bound(problem_, all, loads);
        if (apart <= problem_.tuning.whole_of_classes * bound) return;

        ForwardingTables tables_apart = routes.tables;
        for (const Destination& to : all) std::ranges::fill(routes.tree(to), kNoPort);
        loads = spread(*solution.strategy, routes, all, all);
        if (lower_peak(routes, all, loads, limits_for(*solution.strategy, bound)).peak >= apart) {
            routes.tables = std::move(tables_apart);
            return;
        }
        trade_trees_between_classes(routes);
        note_peaks(solution);
    }

    // Each entrant may raise the bound, on which all scores depend.
    void rank() {
        for (const Entrant& entrant : entrants_) bound_ = std::max(bound_, entrant.bound);
        best_ = nullptr;
        for (Entrant& entrant : entrants_) {
            if (entrant.outcome != StrategyResult::Outcome::Lost) continue;
            entrant.score = LoadModel::score(entrant.quality, problem_.tuning.near_bound * bound_);
            if (best_ == nullptr || entrant.score < best_->score) best_ = &entrant;
        }
    }

    const Problem& problem_;
    const Budget& budget_;
    const std::vector<EndpointId>& host_order_;
    Lead lead_;
    std::vector<HostClass> leading_;  // by class of hosts: the LIDs by which strategies are compared
    std::deque<Entrant> entrants_;
    Entrant* best_ = nullptr;
    double bound_ = 0;
};

std::pair<Solution, StrategyChoice> best_of(const std::vector<Strategy>& strategies, StrategySearch search) {
    std::vector<const Strategy*> with_free_first_hop, without, last_resorts;
    for (const Strategy& strategy : strategies) {
        if (strategy.is_last_resort) {
            last_resorts.push_back(&strategy);
        } else if (strategy.has_trial()) {
            (strategy.frees_first_hop ? with_free_first_hop : without).push_back(&strategy);
        } else if (search.is_worth_a_try(strategy)) {
            search.try_in_full(strategy);
        }
    }
    search.try_after_trials(with_free_first_hop);
    search.try_after_trials(without);
    search.try_last_resorts(last_resorts);
    return search.result();
}

}  // namespace

std::pair<Solution, StrategyChoice> choose_strategy(const Problem& problem,
                                                    const std::vector<Strategy>& strategies,
                                                    const std::vector<EndpointId>& host_order) {
    auto best = best_of(strategies, {problem, host_order, Lead::TheRest});
    const DemandClasses& demand = problem.demand.possible();
    if (demand.bottlenecks.empty() || demand.tenancy || best.first.strategy->is_left_unbalanced) return best;
    // The rest may take the only channels by which a corner's cables lead on.
    const double excess = best.first.served.front().excess, slack = problem.tuning.bottleneck_above_bound;
    if (excess <= slack) return best;
    auto other = best_of(strategies, {problem, host_order, Lead::AllHosts});
    return std::move(other.first.served.front().excess * slack < excess ? other : best);
}

}  // namespace ibweave
