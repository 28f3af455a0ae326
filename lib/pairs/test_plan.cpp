#include "pairs/test_plan.h"

#include <algorithm>
#include <map>

#include "pairs/round_filler.h"

namespace ibweave::pairs {
namespace {

// What a test gains by a leg. One that needs no test only stands in the way of others.
constexpr int kFirstTest = 64, kSecondTest = 4, kNeedless = -1, kSpoilsTheTest = -8192;
constexpr std::size_t kRoundsForSecondTests = 4;

// Channels with few destinations have few routes to choose from, so they go first. Hosts have the most.
void sort_by_scarcity(std::vector<Leg>& legs, const TestableRoutes& routes, Shuffler& random) {
    std::vector<std::pair<std::size_t, Leg>> ranked;
    for (const unsigned index : random.permutation(legs.size())) {
        const Leg leg = legs[index];
        const std::size_t choices = routes.host_of(leg) == kNone
                                        ? routes.destinations_over(ChannelId(leg)).size()
                                        : routes.hosts().size() + routes.leaves_a_host(leg);
        ranked.emplace_back(choices, leg);
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<std::size_t, Leg>::first);
    std::ranges::transform(ranked, legs.begin(), &std::pair<std::size_t, Leg>::second);
}

class FirstPlanner {
public:
    explicit FirstPlanner(const TestableRoutes& routes)
        : routes_(routes), worth_(routes.leg_count(), kNeedless), marks_(routes.leg_count()) {
        for (Leg leg = 0; leg < worth_.size(); ++leg) {
            if (routes.is_testable(leg)) worth_[legs_.emplace_back(leg)] = kFirstTest;
        }
        sort_by_scarcity(legs_, routes, random_);
        for (const Leg& leg : legs_) directions_.push_back({{&leg, 1}, routes.leg_fingerprint(leg)});
        for (CableId id{0}; id < routes.fabric().plan().cables.size(); ++id)
            cables_.push_back({routes.testable_legs(id), routes.fingerprint(id)});
    }

    TestPlan run() {
        for (TestPlan plan;;) {
            RoundFiller round(routes_, worth_, known_, random_);
            test_those_worth(kFirstTest, round);
            tell_apart(cables_, round);
            if (!round.tests().empty() || plan.size() < kRoundsForSecondTests) {
                test_those_worth(kSecondTest, round);
                tell_apart(directions_, round);
            }
            if (round.tests().empty()) return plan;
            plan.push_back(round.tests());
        }
    }

private:
    // A cable, or one direction of it.
    struct Part {
        std::span<const Leg> legs;
        std::uint64_t fingerprint;
    };

    void test_those_worth(int worth, RoundFiller& round) {
        for (const Leg leg : legs_) {
            if (worth_[leg] == worth) try_over(leg, kNone, round);
        }
    }

    std::uint64_t marks_on(const Part& part) const {
        std::uint64_t sum = 0;
        for (const Leg leg : part.legs) sum += marks_[leg];
        return sum;
    }

    void tell_apart(std::vector<Part>& parts, RoundFiller& round) {
        std::ranges::stable_sort(parts, {}, [&](const Part& part) { return marks_on(part); });
        const auto separate = [&](const Part& taken, const Part& avoided) {
            return std::ranges::any_of(taken.legs, [&](Leg leg) {
                return try_over(leg, routes_.cable_of(avoided.legs.front()), round);
            });
        };
        for (std::size_t i = 1; i < parts.size(); ++i) {
            const Part &one = parts[i - 1], &other = parts[i];
            if (marks_on(one) == 0 || marks_on(one) != marks_on(other) ||
                one.fingerprint == other.fingerprint)
                continue;
            if (!separate(one, other)) separate(other, one);
        }
    }

    bool try_over(Leg target, CableId avoided, RoundFiller& round) {
        const std::optional<PairTest> test = round.best_over(target, avoided);
        if (!test || !round.add(*test)) return false;
        known_.insert(*test);
        const std::uint64_t mark = random_.below(SIZE_MAX);
        for (const Leg leg : routes_.route(*test)) {
            if (!routes_.is_testable(leg)) continue;
            worth_[leg] = worth_[leg] == kFirstTest ? kSecondTest : kNeedless;
            marks_[leg] += mark;
        }
        return true;
    }

    const TestableRoutes& routes_;
    Shuffler random_{1};
    std::vector<Leg> legs_;
    std::set<PairTest> known_;
    std::vector<Part> cables_, directions_;
    std::vector<int> worth_;            // by leg
    std::vector<std::uint64_t> marks_;  // by leg: the sum of a random number of each test
};

class RetestPlanner {
public:
    RetestPlanner(const TestableRoutes& routes, const Doubts& doubts)
        : routes_(routes),
          to_repeat_(doubts.to_repeat),
          known_(doubts.measured),
          worth_(routes.leg_count(), kNeedless) {
        for (const Leg leg : doubts.untested) worth_[leg] = kFirstTest;
        for (const std::set<Leg>* legs : {&doubts.slow, &doubts.accused}) {
            for (const Leg leg : *legs) worth_[leg] = kSpoilsTheTest;
        }
        std::vector<Leg> untested = doubts.untested;
        std::erase_if(untested, [&](Leg leg) { return worth_[leg] != kFirstTest; });
        sort_by_scarcity(untested, routes, random_);
        for (const Leg leg : doubts.accused) enter(leg);
        for (const Leg leg : untested) enter(leg);
    }

    TestPlan run() {
        TestPlan plan;
        while (!open_.empty() || !to_repeat_.empty()) {
            RoundFiller round(routes_, worth_, known_, random_);
            std::erase_if(to_repeat_, [&](PairTest test) { return round.add(test); });
            std::erase_if(
                open_, [&](const Need& need) { return worth_[need.leg] == kNeedless || meet(need, round); });
            if (!round.tests().empty()) plan.push_back(round.tests());
        }
        return plan;
    }

private:
    struct Need {
        Leg leg;
        PairTest cleanest;  // that was found in an empty round
    };

    std::size_t spoilers(PairTest test) const {
        return std::ranges::count_if(routes_.route(test),
                                     [&](Leg leg) { return worth_[leg] == kSpoilsTheTest; });
    }

    void enter(Leg leg) {
        const std::optional<PairTest> test = empty_round_.best_over(leg);
        if (test && (worth_[leg] == kSpoilsTheTest || spoilers(*test) == 0)) open_.push_back({leg, *test});
    }

    bool meet(const Need& need, RoundFiller& round) {
        PairTest test = round.best_over(need.leg).value_or(need.cleanest);
        if (spoilers(test) > spoilers(need.cleanest)) test = need.cleanest;
        if (known_.contains(test)) return true;
        if (!round.add(test)) return false;
        known_.insert(test);
        if (spoilers(test) > 0) return true;
        for (const Leg leg : routes_.route(test)) worth_[leg] = kNeedless;
        return true;
    }

    const TestableRoutes& routes_;
    std::vector<PairTest> to_repeat_;
    std::set<PairTest> known_;
    Shuffler random_{2};
    std::vector<int> worth_;  // by leg
    RoundFiller empty_round_{routes_, worth_, known_, random_};
    std::vector<Need> open_;
};

}  // namespace

TestPlan plan_tests(const TestableRoutes& routes) {
    return FirstPlanner(routes).run();
}

TestPlan plan_retests(const TestableRoutes& routes, const Doubts& doubts) {
    return RetestPlanner(routes, doubts).run();
}

std::vector<std::vector<CableId>> inseparable_cables(const TestableRoutes& routes) {
    std::map<std::uint64_t, std::vector<CableId>> by_routes;
    for (CableId id{0}; id < routes.fabric().plan().cables.size(); ++id) {
        if (!routes.testable_legs(id).empty()) by_routes[routes.fingerprint(id)].push_back(id);
    }
    std::vector<std::vector<CableId>> groups;
    for (auto& [fingerprint, cables] : by_routes) {
        if (cables.size() > 1) groups.push_back(std::move(cables));
    }
    std::ranges::sort(groups);
    return groups;
}

}  // namespace ibweave::pairs
