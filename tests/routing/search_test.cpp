#include "routing/balance/strategy_search.h"
#include "tests/routing/oracle.h"
#include "topology/mismatch.h"

namespace ibweave::oracle {
namespace {

using Outcome = StrategyResult::Outcome;

class Choosing : public testing::Test {
protected:
    Strategy balanced(Paths paths = Paths::Minimal, SwitchId root = SwitchId{0}) const {
        return {"balanced",
                [this, root] { return up_down_rule(problem->graph, adjacency_order(problem->graph, root)); },
                paths};
    }
    Strategy over_one_cable() const {
        Strategy strategy = balanced();
        strategy.formula = [](Routes& routes, const HostClass& hosts) {
            for (const Destination& to : hosts) routes.use_shortest_tree(to);
        };
        return strategy;
    }
    Strategy unfit() const {
        return {"closed", [this] { return TurnRule(problem->graph, 1); }};
    }

    // Without lowering the peak, so that a poor start stays poor.
    std::vector<Outcome> outcomes_on(const Fabric& fabric, const std::vector<Strategy>& strategies) {
        problem.emplace(fabric, Roles{}, 1, 1, Tuning{.finest_step = 2},
                        Budget{.finalist_effort = 0, .sideways_passes = 0, .idle_pressing_passes = 0});
        choice = choose_strategy(*problem, strategies, fabric.hosts()).second;
        std::vector<Outcome> outcomes;
        outcomes.reserve(choice.candidates.size());
        for (const StrategyResult& candidate : choice.candidates) outcomes.push_back(candidate.outcome);
        return outcomes;
    }

    const Fabric trunk = Sketch().hosts("A", 4).hosts("B", 4).cable("A", "B").cable("A", "B").build();
    std::optional<Problem> problem;
    StrategyChoice choice;
};

TEST_F(Choosing, GoesOnUntilOneIsCloseToTheBound) {
    EXPECT_THAT(
        outcomes_on(trunk, {balanced(Paths::Detours), unfit(), over_one_cable(), balanced(), balanced()}),
        testing::ElementsAre(Outcome::Unfit, Outcome::Lost, Outcome::Won));
    EXPECT_THAT(choice.candidates[0].reason, testing::HasSubstr("no deadlock-free route"));
    EXPECT_EQ(choice.candidates[1].quality.peak, 16);
    EXPECT_EQ(choice.peak, 8);
    EXPECT_EQ(choice.bound, 8);
}

TEST_F(Choosing, TriesEveryMinimalStrategyWhereDemandIsUnevenAndGivesATieToTheEarlier) {
    const Fabric uneven = Sketch().hosts("A", 4).hosts("B", 2).cable("A", "B").build();
    EXPECT_THAT(outcomes_on(uneven, {balanced(), balanced(), balanced(Paths::Detours)}),
                testing::ElementsAre(Outcome::Won, Outcome::Lost));
}

TEST_F(Choosing, GivesTheBestTwoTrialsAFullTryAndTakesTheLowestScore) {
    std::vector<Strategy> strategies;
    for (SwitchId root{0}; root < 6; ++root) strategies.push_back(balanced(Paths::Detours, root));
    EXPECT_THAT(outcomes_on(any_fabric(2, 12), strategies), testing::Contains(Outcome::LostTrial).Times(4));
    const StrategyResult winner =
        *std::ranges::find(choice.candidates, Outcome::Won, &StrategyResult::outcome);
    for (const StrategyResult& other : choice.candidates) {
        if (other.outcome == Outcome::LostTrial) {
            EXPECT_GE(other.trial_score.value(), winner.trial_score.value());
        } else {
            EXPECT_GE(other.score, winner.score);
        }
    }
}

TEST_F(Choosing, FailsWhenAllAreUnfit) {
    EXPECT_THROW(outcomes_on(trunk, {unfit()}), Mismatch);
}

TEST(Scores, TradePeakLoadForBandwidthAsStated) {
    const auto score = [](double peak, double bisection, double shift) {
        return LoadModel::score({peak, bisection, shift}, 200);
    };
    EXPECT_NEAR(score(100, 0.99, 1) / score(100, 1, 1), 1.09, 0.01);
    EXPECT_NEAR(score(100, 1, 0.99) / score(100, 1, 1), 1.0025, 0.0001);
    EXPECT_NEAR(score(101, 1, 1) / score(100, 1, 1), 1.01, 1e-9);
    EXPECT_NEAR(score(200.2, 1, 1) / score(200, 1, 1), 1.019, 0.001);
}

}  // namespace
}  // namespace ibweave::oracle
