// The diagnosis and the controller on the counters of simulated ports. tests/benchmarks_control has the
// figures.
#include <gmock/gmock.h>

#include "tests/control/scene.h"

namespace ibweave {
namespace {

using Step = control::Action::Step;

class InTheSimulator : public testing::Test {
protected:
    static constexpr unsigned kPoll = 2000;

    void set(const sim::Pattern& pattern, double load) {
        scene.with(pattern).options.load = load;
        scene.options.warmup = 30 * kPoll;
        scene.options.duration = 10 * kPoll;
    }
    Scene::Run controlled() {
        scene.mark_only_when_told();
        Scene::Run run = scene.run({"reroute", "throttle"}, kPoll);
        EXPECT_TRUE(run.result.sound());
        return run;
    }

    Scene scene{"xgft:8,8:1,8"};
    sim::Pattern hot_spot{.kind = sim::PatternKind::HotSpot, .hot_share = 0.125, .shuffle_ranks = true};
};

TEST_F(InTheSimulator, NineInTenRootsAreRightBothWays) {
    Score score;
    for (hot_spot.seed = 1; hot_spot.seed <= 10; ++hot_spot.seed) {
        scene.with(hot_spot).options.load = 0.5;
        score.add(scene);
    }
    EXPECT_GE(score.lasting, 10);
    EXPECT_GE(score.found, 0.9 * score.lasting);
    EXPECT_GE(score.right, 0.9 * score.named);
}

TEST_F(InTheSimulator, VictimsOfALastingOrMovingHotSpotGetTheirShareByOneAction) {
    for (const unsigned hot_hosts : {1, 3}) {
        hot_spot.hot_hosts = hot_hosts;
        hot_spot.hot_period = hot_hosts > 1 ? 10 * kPoll : 0;
        scene.options = {.queues = "voq"};
        set(hot_spot, 0.4);
        const double calm = scene.run_without_hot_spot().all.throughput;
        EXPECT_LT(scene.run().victims.throughput, 0.8 * calm);
        const Scene::Run run = controlled();
        EXPECT_GE(run.result.victims.throughput, 0.9 * calm);
        EXPECT_EQ(run.actions.size(), 1);
    }
}

TEST_F(InTheSimulator, CollidingFlowsAreParted) {
    set({.kind = sim::PatternKind::Permutation}, 1);
    const double without = scene.run().all.throughput;
    EXPECT_GT(controlled().result.all.throughput, 1.1 * without);
}

TEST_F(InTheSimulator, UniformTrafficPaysUnderTwoPercent) {
    set({}, 1);
    const double without = scene.run().all.throughput;
    const Scene::Run run = controlled();
    EXPECT_GT(run.result.all.throughput, 0.98 * without);
    EXPECT_LE(run.count(Step::Taken), 3);
}

}  // namespace
}  // namespace ibweave
