#include "analysis/metrics/metrics.h"

#include <gmock/gmock.h>

#include "analysis/metrics/load_bound.h"
#include "generators/generate.h"
#include "tests/analysis/routed.h"

namespace ibweave {
namespace {

Metrics metrics_of(const Routed& routed) {
    return measure(routed.fabric, routed.tables, routed.verdict(), 1);
}

TEST(Metrics, AFullTreeShiftsWithoutContention) {
    const Metrics metrics = metrics_of(Routed(generate("xgft:4,4:1,4")));
    EXPECT_THAT(metrics.pairs_by_hops, testing::ElementsAre(48, 0, 192));
    EXPECT_EQ(metrics.mean_hops, 1.6);
    EXPECT_EQ(metrics.stretch, 1);
    EXPECT_EQ(metrics.shift_bandwidth, 1);
    EXPECT_EQ(metrics.shift_worst, 1);
    EXPECT_EQ(metrics.load_bound, 12);
}

TEST(Metrics, OneCableBetweenTwoPairsOfHosts) {
    const Metrics metrics = metrics_of(Routed(Sketch().hosts("A", 2).hosts("B", 2).cable("A", "B")));
    // One pairing in three stays local; the others put two flows on the cable. So does one shift in three.
    EXPECT_NEAR(metrics.bisection_bandwidth, 2.0 / 3, 0.05);
    EXPECT_DOUBLE_EQ(metrics.shift_bandwidth, 2.5 / 3);
    EXPECT_EQ(metrics.shift_worst, 2);
}

TEST(Metrics, ADetourIsStretch) {
    Routed ring(Sketch::ring(3, 1));
    ring.send("R0", "R1-h0", "R2");
    EXPECT_DOUBLE_EQ(metrics_of(ring).stretch, 7.0 / 6);
}

TEST(Metrics, ALostFlowGetsNothing) {
    Routed pair(Sketch().hosts("A", 1).hosts("B", 1).cable("A", "B"));
    pair.set_entry("A", "B-h0", kNoPort);
    EXPECT_EQ(metrics_of(pair).bisection_bandwidth, 0.5);
}

TEST(Metrics, ASlowCableCountsForMore) {
    const Routed pair(Sketch().hosts("A", 10).hosts("B", 10).cable("A", "B", {.width = 1}).cable("A", "B"));
    const Metrics metrics = metrics_of(pair);
    EXPECT_TRUE(metrics.mixed_speeds);
    EXPECT_EQ(metrics.load_bound, 50);
    EXPECT_EQ(metrics.peak_load_by_speed, 200);
    EXPECT_EQ(metrics.busiest_by_speed, pair.channel("A", "B"));
    EXPECT_EQ(metrics.load_bound_by_speed, 80);
}

TEST(Metrics, BandwidthCountsTheRateOfEachCable) {
    const auto shift_over = [](LinkRate rate) {
        return metrics_of(Routed(Sketch().hosts("A", 2).hosts("B", 2).cable("A", "B", rate))).shift_bandwidth;
    };
    // Of the 12 flows of the three shifts, 4 stay local, 4 cross alone and 4 in pairs.
    EXPECT_DOUBLE_EQ(shift_over({.width = 1}), (4 + 4 / 4.0 + 4 / 8.0) / 12);
    EXPECT_DOUBLE_EQ(shift_over({.width = 8}), 1);

    FabricPlan plan = generate("xgft:4,4:1,4");
    const Fabric fabric(plan);
    const Endpoint& host = fabric.endpoints()[fabric.hosts()[0]];
    plan.cables[fabric.channel(host.at, host.switch_port).cable].rate.width = 1;
    const Metrics slow = metrics_of(Routed(plan));
    EXPECT_DOUBLE_EQ(slow.shift_bandwidth, (14 + 2 / 4.0) / 16);
    EXPECT_LT(slow.bisection_bandwidth, metrics_of(Routed(fabric.plan())).bisection_bandwidth);
}

TEST(LoadBound, MeetsTheClosedFormulas) {
    const std::vector<std::pair<std::string, double>> cases{
        {"xgft:24,30:1,7", 24 * 100},       // a leaf shares 696 destinations over 7 cables
        {"xgft:4,4,4:1,4,1", 16 * 48 / 4},  // the cut around a pod
        {"kns:6,2,2", 2 * 2 * 5 * 6},       // p^2 (k - 1) k^(n - 1)
        {"kns:3,8:1", 7 * 3},               // the longer dimension
        {"hyperx:6,4:3", 3 * 3 * 6},        // the shorter dimension
        {"torus:8,4:1", 16 * 16 / 8},       // the bisection
        {"mesh:4,4:1", 8 * 8 / 4},          // likewise
        {"ring:5,1", 3},                    //
        {"slimfly:5,1", 2 * 7 - 1},         // a cable's own pair, and six more at each end
        {"megafly:6,50,14,8,4,3", 11250}};  // a group's 300 hosts to 2,100 others over 56 cables
    for (const auto& [spec, bound] : cases) {
        EXPECT_EQ(peak_load_bound(Fabric(generate(spec, {.scramble = true}))), bound) << spec;
    }
}

TEST(LoadBound, AllowsForLmcAndIslands) {
    EXPECT_EQ(peak_load_bound(Sketch::tree(2, 2, 1).build()), 1);
    EXPECT_EQ(peak_load_bound(Sketch::tree(2, 2, 1).build(1)), 0.5);
    EXPECT_EQ(peak_load_bound(Sketch::tree(1, 2, 2).hosts("Island", 9).build()), 4);
    EXPECT_EQ(peak_load_bound(Sketch().hosts("A", 3).build()), 0);
}

}  // namespace
}  // namespace ibweave
