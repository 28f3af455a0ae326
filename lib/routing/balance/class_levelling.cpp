#include "routing/balance/class_levelling.h"

#include "routing/balance/entry_mover.h"
#include "routing/balance/rounds.h"
#include "routing/balance/search_bound.h"

namespace ibweave {
namespace {

constexpr double kJustAbove = 1 + 1e-9;

struct Balanced {
    const DemandClass* traffic;
    HostClass hosts;
    Loads loads{};
    double aim = 0;
};

class Descent {
public:
    Descent(Routes& routes, std::vector<Balanced>& all, Balanced& own, const LevellingLimits& limits)
        : routes_(routes),
          problem_(*routes.problem),
          all_(all),
          own_(own),
          limits_{.detours = limits.detours, .keep = limits.keep},
          mover_(routes, own.loads, limits_),
          walls_(routes) {
        for (Balanced& other : all) {
            if (&other != &own) walls_.add(other.hosts, other.loads, wall_of(other));
        }
        keep_as_best();
    }

    // Aiming lower for a while lets spare room travel to where it is needed. Where the goal is out of reach,
    // the last aims lie just below the peak.
    void run(double goal) {
        const Tuning& tuning = problem_.tuning;
        const bool is_costly = own_.hosts.size() * problem_.graph.size() > problem_.budget.costly_pass;
        const bool is_short_of_line_rate = !own_.traffic->counts_pairs() && goal > own_.traffic->full_link;
        goal_ = goal * (is_costly               ? tuning.class_slack.in_large_fabric
                        : is_short_of_line_rate ? tuning.class_slack_at_bound
                                                : tuning.class_slack.usual);
        slack_ = goal_ - goal;
        const double first_cost = excess_over(goal);
        settle_at(goal);
        if (excess_over(goal) == first_cost) return;  // no entry could move
        settle_at(tuning.class_lower_aim * goal);
        settle_at(goal);
        for (double step = 0.5; step * (best_ - goal) > tuning.finest_step * best_ && goes_on();) {
            const double before = best_, aim = best_ - step * (best_ - goal);
            return_to_best();
            settle_at(aim);
            if (before - best_ < tuning.least_gain * (before - aim)) step /= 2;
        }
        return_to_best();
    }

private:
    // Pairs that are only possible give a little way to those that are likely.
    double wall_of(const Balanced& other) const {
        const bool yields = other.traffic->counts_pairs() && !own_.traffic->counts_pairs() &&
                            other.traffic->level == own_.traffic->level;
        return kJustAbove * std::max(problem_.model.peak(other.loads),
                                     other.aim * (yields ? problem_.tuning.uniform_peak_when_fitted : 1));
    }

    bool goes_on() const {
        return best_ > goal_ &&
               mover_.work() + visits_ * problem_.graph.size() < problem_.budget.class_effort;
    }

    double excess_over(double aim) const {
        double cost = 0;
        for (const Link& link : problem_.graph.all_links())
            cost += problem_.model.excess_cost(link.channel, own_.loads[link.channel], aim);
        return cost;
    }

    // Until a pass gains little.
    void settle_at(double aim) {
        for (double cost = excess_over(aim); problem_.model.peak(own_.loads) > aim + slack_ && goes_on();) {
            pass(aim);
            if (problem_.model.peak(own_.loads) < best_) keep_as_best();
            const double before = std::exchange(cost, excess_over(aim));
            if (cost > problem_.tuning.class_cost_left * before) return;
        }
    }

    // In their own order, the first switches' hosts would take all the moves.
    void pass(double aim) {
        EntryMover::Pass pass{
            {problem_, own_.loads, aim + slack_}, EntryMover::Moves::All, undo_, &walls_, slack_};
        for (const unsigned index : random_.permutation(own_.hosts.size())) {
            const Destination& to = own_.hosts[index];
            if (pass.busy.empty() || !goes_on()) return;
            if (!pass.busy.may_meet(routes_.tree(to))) continue;
            mover_.lower_peak_in(to, pass);
            if (++visits_ % problem_.budget.scouted_trees == 0) pass.busy.forget_relieved();
        }
    }

    void keep_as_best() {
        best_ = problem_.model.peak(own_.loads);
        best_loads_.resize(all_.size());
        std::ranges::transform(all_, best_loads_.begin(), &Balanced::loads);
        undo_.commit();
    }

    void return_to_best() {
        undo_.roll_back();
        for (std::size_t i = 0; i < all_.size(); ++i)
            std::ranges::copy(best_loads_[i], all_[i].loads.begin());
        walls_.forget_tree();
    }

    Routes& routes_;
    const Problem& problem_;
    std::vector<Balanced>& all_;
    Balanced& own_;
    PeakLimits limits_;
    EntryMover mover_;
    Walls walls_;
    UndoLog undo_;
    Shuffler random_{5};
    double goal_ = 0, slack_ = 0, best_ = 0;
    std::size_t visits_ = 0;  // to trees
    std::vector<Loads> best_loads_;
};

}  // namespace

std::vector<ClassResult> level_classes(Routes& routes, const LevellingLimits& limits) {
    const Problem& problem = *routes.problem;
    const DemandClasses& demand = problem.demand.possible();
    std::vector<Balanced> all;
    for (const DemandClass& traffic : demand.classes) {
        Balanced& own = all.emplace_back(Balanced{&traffic, problem.destinations_of(traffic)});
        own.loads = loads_of(routes, own.hosts);
        const bool fits = problem.model.peak(own.loads) <= traffic.full_link;
        own.aim = std::max({1.0, traffic.full_link, fits ? 0 : search_bound(problem, own.hosts, own.loads)});
    }
    for (std::size_t i = 0; i < all.size() && !limits.moves_nothing; ++i) {
        const DemandClass& traffic = *all[i].traffic;
        // The search for routes has weighed the peak of these against their bandwidth.
        const bool is_leading =
            traffic.counts_pairs() && traffic.level == demand.last_level() && !limits.lowers_the_rest;
        if (is_leading && (limits.good_enough.empty() || traffic.kind == DemandClass::Kind::Hosts)) continue;
        const double goal = all[i].aim * (limits.good_enough.empty() ? 1 : limits.good_enough[i].excess);
        if (problem.model.peak(all[i].loads) <= goal * kJustAbove) continue;
        problem.progress.note("balancing the classes of traffic");
        Descent(routes, all, all[i], limits).run(goal);
    }
    std::vector<ClassResult> results;
    results.reserve(all.size());
    for (const Balanced& own : all)
        results.push_back({own.traffic->kind, std::max(1.0, problem.model.peak(own.loads) / own.aim)});
    return results;
}

void spread_hosts_set_aside(Routes& routes) {
    HostClass aside, others;
    for (const HostClass& hosts : routes.problem->classes) {
        for (const Destination& to : hosts)
            (to.senders == kNobody ? aside : others).emplace_back(to).senders = kAllHosts;
    }
    if (aside.empty()) return;
    for (const Destination& to : aside) std::ranges::fill(routes.tree(to), kNoPort);
    Loads loads = loads_of(routes, others);
    add_destinations(routes, aside, false, loads);
}

}  // namespace ibweave
