// Our engines' tables under simulated traffic.
#include <gtest/gtest.h>

#include "generators/generate.h"
#include "tests/sim/rig.h"
#include "tests/support/by_name.h"

namespace ibweave::sim {
namespace {

TEST(Engines, UpDownKeepsARingOfFiveMovingWhereShortestPathsDeadlock) {
    Rig rig(Sketch::ring(5, 1));
    EXPECT_TRUE(rig.pattern({.kind = PatternKind::Shift, .shift = 2}).run().deadlock);
    rig.tables = route(rig.fabric, "updown").tables;
    const SimResult result = rig.run();
    EXPECT_TRUE(result.sound());
    EXPECT_GT(result.all.slowest, 0.2);
}

TEST(Engines, Path2SlDoublesTheVictimsThroughputAndCostsUniformTrafficNothing) {
    Rig one_lane(generate("xgft:8,16:1,8"));
    Rig lanes(one_lane.fabric.plan());
    one_lane.tables = route(one_lane.fabric, "weave").tables;
    lanes.tables = route(lanes.fabric, "path2sl", {.qos = true}).tables;
    const Pattern hot_spot{PatternKind::HotSpot};
    EXPECT_GT(lanes.pattern(hot_spot).run().victims.throughput,
              2 * one_lane.pattern(hot_spot).run().victims.throughput);
    EXPECT_GT(lanes.pattern({}).run().all.throughput, 0.98 * one_lane.pattern({}).run().all.throughput);
}

TEST(Engines, Path2SlUsesSeveralLanesOfEachGlobalCable) {
    for (const auto& [spec, least] : {std::pair{"dragonfly:4,2,2", 0.82}, {"megafly:4,4,2", 0.52}}) {
        Rig rig(generate(spec));
        rig.tables = route(rig.fabric, "path2sl", {.qos = true}).tables;
        EXPECT_GT(rig.pattern({}).run().all.throughput, least) << spec;
    }
}

// All 24 senders reach the hot host's leaf by one input, whose buffer isolation halves.
TEST(Engines, ThreeScSlowsManySendersAndSparesPfcMostOfItsPauses) {
    Rig rig(generate("xgft:8,12:1,8", {}, {.rate = {4, SignallingRate::Edr}}));
    rig.tables = route(rig.fabric, "weave").tables;
    rig.options = {.warmup = 6000, .duration = 2000, .flow_control = "pfc"};
    const SimResult alone = rig.pattern({PatternKind::HotSpot}).run();
    rig.options.congestion_control = "3sc";
    const SimResult controlled = rig.run();
    EXPECT_GT(controlled.victims.throughput, 0.95);
    EXPECT_LT(controlled.control_messages.at("pfc_pause"), alone.control_messages.at("pfc_pause") / 3);
}

}  // namespace
}  // namespace ibweave::sim
