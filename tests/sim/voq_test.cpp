#include <gmock/gmock.h>

#include "generators/generate.h"
#include "sim/control/controls.h"
#include "tests/sim/congestion_tree.h"

namespace ibweave::sim {
namespace {

// Gran et al. 2010: a victim and H2, H3 on one switch, and H6, H7 beside the hot host on the other.
TEST(Voq, GivesTheRowsOfTheTwoSwitchExperiment) {
    const std::pair<CongestionTree, std::vector<double>> rows[]{
        {{.far = 1, .near = 0}, {1, 1}},
        {{.far = 2, .near = 0}, {0.5, 0.5, 0.5}},
        {{.far = 2, .near = 1}, {0.25, 0.25, 0.25, 0.5}},
        {{.far = 2, .near = 2}, {1.0 / 6, 1.0 / 6, 1.0 / 6, 1.0 / 3, 1.0 / 3}}};
    for (const auto& [tree, shares] : rows)
        EXPECT_THAT(tree.rig().shares(), testing::Pointwise(testing::DoubleNear(0.02), shares));
}

TEST(Voq, CarriesNearlyAllOfSaturatedUniformTrafficInOneSwitch) {
    Rig rig(Sketch().hosts("S", 70));
    rig.options.queues = "voq";
    EXPECT_GT(rig.pattern({}).run().all.throughput, 0.96);
}

TEST(Voq, NamesTheRootAndItsVictim) {
    const Rig rig = CongestionTree{.hops = 2}.rig();
    const std::vector<CongestionRoot> roots = rig.run().roots;
    ASSERT_EQ(roots.size(), 1);
    EXPECT_EQ(rig.fabric.channels()[roots[0].channel].endpoint, endpoint_named(rig.fabric, "hot"));
    EXPECT_EQ(roots[0].share_of_time, 1);
    EXPECT_THAT(roots[0].victims, testing::ElementsAre(HostPair{endpoint_named(rig.fabric, "victim"),
                                                                endpoint_named(rig.fabric, "peer")}));
    EXPECT_THAT((CongestionTree{.far = 1, .near = 0}.rig().run().roots), testing::IsEmpty());
}

TEST(EveryModel, FindsTheDeadlockOfARingAndNoneUnderCongestion) {
    for (const char* queues : {"fifo", "voq"}) {
        for (const char* flow_control : {"credits", "pfc"}) {
            Rig ring(Sketch::ring(5, 3));
            for (int at = 0; at < 15; ++at)
                ring.flow(fmt::format("R{}-h{}", at % 5, at / 5),
                          fmt::format("R{}-h{}", (at + 2) % 5, at / 5));
            Rig tree = CongestionTree{}.rig();
            ring.options.queues = tree.options.queues = queues;
            ring.options.flow_control = tree.options.flow_control = flow_control;
            const SimResult stuck = ring.run();
            ASSERT_TRUE(stuck.deadlock) << queues << flow_control;
            EXPECT_EQ(stuck.deadlock->cycle.size(), 5);
            EXPECT_TRUE(tree.run().sound());
        }
    }
}

TEST(EveryModel, AccountsForEachPacketAndDependsOnlyOnItsSeed) {
    Rig rig(generate("xgft:4,4,2:1,2,2"));
    rig.pattern({PatternKind::HotSpot}).give_own_lane("node00003 HCA-1");
    for (const std::string& queues : queue_model_names()) {
        for (const std::string& flow_control : flow_control_names()) {
            for (const std::string& control : congestion_control_names()) {
                SCOPED_TRACE(testing::Message() << queues << " " << flow_control << " " << control);
                rig.options = {.warmup = 0,
                               .duration = 500,
                               .queues = queues,
                               .flow_control = flow_control,
                               .congestion_control = control};
                const SimResult result = rig.run();
                EXPECT_TRUE(result.sound());
                EXPECT_GT(result.packets.delivered, 500);
                EXPECT_EQ(result.packets.sent, result.packets.delivered + result.packets.in_flight);
                EXPECT_EQ(result.control_messages.empty(), control == "none" && flow_control == "credits");
                EXPECT_EQ(rig.run().stream_gbps, result.stream_gbps);
            }
        }
    }
}

TEST(Voq, LosesOnlyThePacketsOfABrokenEntry) {
    Rig rig = CongestionTree{.far = 1, .near = 0}.rig();
    rig.tables.unicast.set(switch_named(rig.fabric, "S1"), lid_named(rig.fabric, "hot"), kNoPort);
    const SimResult result = rig.run();
    EXPECT_GT(result.packets.lost, 1000);
    EXPECT_EQ(result.packets.sent, result.packets.delivered + result.packets.lost + result.packets.in_flight);
    EXPECT_NEAR(rig.shares().front(), 1, 0.01);
}

TEST(Timeline, AddsUpToWhatArrived) {
    Rig rig = CongestionTree{}.rig();
    rig.options.warmup = 0;
    const SimResult result = rig.run();
    double bits = 0;
    for (std::size_t i = 0; i < result.timeline.ends_us.size(); ++i)
        bits += result.timeline.hot[i] *
                (result.timeline.ends_us[i] - (i > 0 ? result.timeline.ends_us[i - 1] : 0));
    EXPECT_NEAR(bits / result.duration_us, result.hot.gbps, 1e-6);
    EXPECT_EQ(result.timeline.streams.size(), 5);
}

}  // namespace
}  // namespace ibweave::sim
