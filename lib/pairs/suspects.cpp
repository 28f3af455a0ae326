#include "pairs/suspects.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>

namespace ibweave::pairs {
namespace {

// A fault may come and go, so it may leave one fast result for each so many slow ones.
constexpr std::size_t kSlowForEachFast = 4;
// How many such faults disturbed tests alone would suggest, at most: for a suspect, and for a certain one.
constexpr double kChanceOfASuspect = 0.5, kChanceOfACertainOne = 0.05;

struct Hypothesis {
    Suspect suspect;
    std::vector<std::size_t> slow{};  // its results, ascending
    std::size_t against = 0;          // the results that clear it
    bool is_one_way = false;
};

class Detective {
public:
    Detective(const TestableRoutes& routes, Grading grading)
        : routes_(routes),
          found_{std::move(grading)},
          results_(found_.grading.results),
          over_(routes.leg_count()),
          explanations_(results_.size()),
          hypotheses_of_(results_.size()),
          is_suspected_(routes.fabric().plan().cables.size()) {
        for (std::size_t i = 0; i < results_.size(); ++i) {
            doubts_.measured.insert(results_[i].test);
            for (const Leg leg : results_[i].legs) over_[leg].push_back(i);
        }
    }

    Diagnosis run() && {
        for (CableId id{0}; id < is_suspected_.size(); ++id) suppose_slow(id);
        std::vector<const Hypothesis*> chosen = cover();
        drop_doubtful(chosen);
        for (const Hypothesis* each : chosen) add_fault(*each);
        for (std::size_t i = 0; i < results_.size(); ++i) {
            if (results_[i].is_slow && explanations_[i] == 0) add_unexplained(i);
        }
        find_unproven();
        found_.retests = plan_retests(routes_, doubts_);
        return std::move(found_);
    }

private:
    Hypothesis weigh(CableId cable, std::vector<Leg> legs, bool is_one_way) const {
        Hypothesis made{.suspect = {cable, std::move(legs)}, .is_one_way = is_one_way};
        for (const Leg leg : made.suspect.legs) {
            for (const std::size_t i : over_[leg]) {
                if (!results_[i].is_slow) continue;
                made.slow.push_back(i);
                made.suspect.gbps = std::max(made.suspect.gbps, results_[i].gbps);
            }
        }
        std::ranges::sort(made.slow);
        made.suspect.slow_results = made.slow.size();
        for (const Leg leg : made.suspect.legs) made.against += results_that_clear(leg, made.suspect.gbps);
        return made;
    }

    std::size_t results_that_clear(Leg leg, double gbps) const {
        return std::ranges::count_if(over_[leg],
                                     [&](std::size_t i) { return found_.grading.clears(results_[i], gbps); });
    }

    // One slow result against a cable that is fast the other way may be mere noise.
    void suppose_slow(CableId cable) {
        const auto consider = [&](Hypothesis made) {
            if (made.slow.size() < (made.is_one_way ? 2 : 1) ||
                kSlowForEachFast * made.against > made.slow.size())
                return;
            for (const std::size_t i : made.slow) hypotheses_of_[i].push_back(hypotheses_.size());
            hypotheses_.push_back(std::move(made));
        };
        const std::vector<Leg>& legs = routes_.testable_legs(cable);
        const Hypothesis whole = weigh(cable, legs, false);
        consider(whole);
        if (whole.against == 0 || legs.size() < 2) return;
        for (const Leg leg : legs) consider(weigh(cable, {leg}, true));
    }

    // Greedily. Gains only fall, so one that is still as it was queued is the highest.
    std::vector<const Hypothesis*> cover() {
        const auto rank_of = [&](std::size_t number) {
            const Hypothesis& own = hypotheses_[number];
            const std::ptrdiff_t open =
                std::ranges::count_if(own.slow, [&](std::size_t i) { return explanations_[i] == 0; });
            const auto against = static_cast<std::ptrdiff_t>(own.against);
            return std::tuple(open - against, -against, !own.is_one_way, own.slow.size(), number);
        };
        std::priority_queue<decltype(rank_of(0))> queue;
        for (std::size_t number = 0; number < hypotheses_.size(); ++number) queue.push(rank_of(number));
        std::vector<const Hypothesis*> chosen;
        while (!queue.empty() && std::get<0>(queue.top()) > 0) {
            const auto queued = queue.top();
            queue.pop();
            const std::size_t number = std::get<4>(queued);
            if (const auto now = rank_of(number); now != queued) {
                queue.push(now);
                continue;
            }
            for (const std::size_t i : chosen.emplace_back(&hypotheses_[number])->slow) ++explanations_[i];
        }
        return chosen;
    }

    std::vector<std::size_t> explained_only_by(const Hypothesis& chosen) const {
        std::vector<std::size_t> own = chosen.slow;
        std::erase_if(own, [&](std::size_t i) { return explanations_[i] > 1; });
        return own;
    }

    // Slow results that fit no fault show how often a test is disturbed.
    double share_disturbed() const {
        std::size_t count = 0;
        for (std::size_t i = 0; i < results_.size(); ++i)
            count += results_[i].is_slow && explanations_[i] == 0;
        return static_cast<double>(count) / static_cast<double>(results_.size());
    }

    double expected_by_chance(const Hypothesis& chosen) const {
        return static_cast<double>(over_.size()) * std::pow(disturbed_, explained_only_by(chosen).size());
    }

    // Those that others make needless, and those that chance explains. Each that goes makes chance likelier.
    void drop_doubtful(std::vector<const Hypothesis*>& chosen) {
        const auto is_dropped = [&](const Hypothesis* each) {
            if (expected_by_chance(*each) <= kChanceOfASuspect) return false;
            for (const std::size_t i : each->slow) --explanations_[i];
            return true;
        };
        do {
            disturbed_ = share_disturbed();
        } while (std::erase_if(chosen, is_dropped) > 0);
    }

    void add_fault(const Hypothesis& chosen) {
        const std::vector<std::size_t> own = explained_only_by(chosen);
        Fault& fault = found_.faults.emplace_back(Fault{{chosen.suspect}});
        for (const std::size_t number : hypotheses_of_[own.front()]) {
            const Hypothesis& rival = hypotheses_[number];
            if (std::ranges::count(fault.suspects, rival.suspect.cable, &Suspect::cable) == 0 &&
                rival.against <= chosen.against && std::ranges::includes(rival.slow, own))
                fault.suspects.push_back(rival.suspect);
        }
        fault.is_certain = fault.suspects.size() == 1 && own.size() > 1 &&
                           expected_by_chance(chosen) <= kChanceOfACertainOne;
        fault.is_inseparable =
            fault.suspects.size() > 1 && std::ranges::all_of(fault.suspects, [&](const Suspect& each) {
                return routes_.fingerprint(each.cable) == routes_.fingerprint(chosen.suspect.cable);
            });
        std::set<Leg>& legs = fault.is_certain || fault.is_inseparable ? doubts_.slow : doubts_.accused;
        for (const Suspect& each : fault.suspects) {
            is_suspected_[each.cable] = true;
            legs.insert(each.legs.begin(), each.legs.end());
        }
    }

    void add_unexplained(std::size_t number) {
        const GradedResult& result = results_[number];
        bool is_cleared = !result.has_other_legs;
        for (const Leg leg : result.legs) {
            if (results_that_clear(leg, result.gbps) > 0) continue;
            is_cleared = false;
            doubts_.accused.insert(leg);
        }
        (is_cleared ? found_.outliers : found_.unexplained).push_back(number);
        doubts_.to_repeat.push_back(result.test);
    }

    void find_unproven() {
        for (CableId id{0}; id < is_suspected_.size(); ++id) {
            const std::size_t before = doubts_.untested.size();
            for (const Leg leg : routes_.testable_legs(id)) {
                if (!is_suspected_[id] && results_that_clear(leg, 0) == 0) doubts_.untested.push_back(leg);
            }
            if (doubts_.untested.size() > before) found_.unproven.push_back(id);
        }
    }

    const TestableRoutes& routes_;
    Diagnosis found_;
    const std::vector<GradedResult>& results_;
    std::vector<std::vector<std::size_t>> over_;           // by leg: its results
    std::vector<unsigned> explanations_;                   // by result: the chosen hypotheses that it fits
    std::vector<std::vector<std::size_t>> hypotheses_of_;  // by result
    std::vector<bool> is_suspected_;                       // by cable
    std::vector<Hypothesis> hypotheses_;
    double disturbed_ = 0;
    Doubts doubts_;
};

}  // namespace

Diagnosis find_suspects(const TestableRoutes& routes, std::vector<PairResult> results) {
    return Detective(routes, grade(routes, std::move(results))).run();
}

}  // namespace ibweave::pairs
