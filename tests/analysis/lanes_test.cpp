#include <gmock/gmock.h>

#include "tests/analysis/routed.h"

namespace ibweave {
namespace {

// A ring of five whose routes take two hops at most. Hosts send on `first`, and switches pass on on `second`.
Routed ring_with_lanes(Sl2VlMap first, Sl2VlMap second) {
    Routed ring(Sketch::ring(5, 1));
    for (ChannelId out{0}; out < ring.fabric.channels().size(); ++out) {
        for (const Channel& in : ring.fabric.ports(ring.fabric.channels()[out].from)) {
            ring.map_turn(ring.fabric.channel_id(in.from, in.port), out,
                          in.joins_switches() ? second : first);
        }
    }
    return ring;
}

TEST(Lanes, ChosenByInputPortBreakALoop) {
    const Verdict verdict = ring_with_lanes(every_sl_on(0), every_sl_on(1)).verdict();
    EXPECT_TRUE(verdict.strictly_safe());
    EXPECT_EQ(verdict.vl_count, 2);
}

TEST(Lanes, ALoopOnOneSlIsFoundOnThatSlAlone) {
    const Routed ring = ring_with_lanes(with_sl_on(every_sl_on(0), 9, 3), with_sl_on(every_sl_on(1), 9, 3));
    const Verdict verdict = ring.verdict();
    ASSERT_EQ(verdict.hosts.credit_loop.size(), 5);
    EXPECT_EQ(verdict.hosts.credit_loop[0].vl, Vl{3});
    EXPECT_TRUE(verify_on_sl(ring.fabric, verdict, Sl{0}).hosts.sound());
    EXPECT_FALSE(verify_on_sl(ring.fabric, verdict, Sl{9}).hosts.sound());
}

TEST(Lanes, ALoopMayExistOnlyAcrossSls) {
    const Routed ring = ring_with_lanes(with_sl_on(every_sl_on(0), 1, 1), with_sl_on(every_sl_on(1), 1, 0));
    const Verdict verdict = ring.verdict();
    EXPECT_EQ(verdict.hosts.credit_loop.size(), 10);
    for (std::uint8_t sl = 0; sl < kSlCount; ++sl)
        EXPECT_TRUE(verify_on_sl(ring.fabric, verdict, Sl{sl}).hosts.sound());
}

TEST(Lanes, GrantedSlsCanBeSafeWhereArbitraryOnesAreNot) {
    const Sl2VlMap map = with_sl_on(every_sl_on(0), 1, 1);
    Routed ring = ring_with_lanes(map, map);
    EXPECT_FALSE(verify_granted(ring.fabric, ring.tables).hosts.sound());
    ring.tables.path_sl = [apart = lid_named(ring.fabric, "R0-h0")](Lid, Lid to) {
        return to == apart ? Sl{1} : Sl{0};
    };
    const GrantedVerdict granted = verify_granted(ring.fabric, ring.tables);
    EXPECT_TRUE(granted.hosts.sound());
    EXPECT_EQ(granted.sl_count, 2);
    EXPECT_EQ(granted.vl_count, 2);
    EXPECT_FALSE(ring.verdict().safe());
}

TEST(Lanes, AVlThatTheCableLacksIsAFault) {
    Routed tree(Sketch::tree(1, 2, 1));
    tree.map_turn(tree.channel("S0", "L0"), tree.channel("S0", "L1"), with_sl_on({}, 5, 8));
    const Verdict verdict = tree.verdict();
    EXPECT_FALSE(verdict.safe());
    EXPECT_EQ(verdict.hosts.blocking_maps, 1);
    EXPECT_THAT(verdict.hosts.problems.at(0),
                testing::HasSubstr("port 2, for packets from port 1, maps SL 5 to VL8"));
}

TEST(Lanes, AMapThatNoRouteUsesIsNoFault) {
    Routed tree(Sketch::tree(1, 2, 1));
    tree.map_turn(tree.channel("S0", "L0"), tree.channel("S0", "L0"), every_sl_on(15));
    EXPECT_TRUE(tree.verdict().strictly_safe());
}

TEST(Lanes, Vl15IsAFaultOnlyForSl0AndGrantedSls) {
    Routed tree(Sketch::tree(1, 2, 1));
    tree.map_port(tree.channel("S0", "L1"), with_sl_on({}, 7, 15));
    EXPECT_TRUE(tree.verdict().strictly_safe());
    tree.tables.path_sl = [](Lid, Lid) { return Sl{7}; };
    EXPECT_THAT(tree.verdict().hosts.problems,
                testing::ElementsAre(testing::HasSubstr("SL 7 to VL15, which drops it")));
    tree.tables.path_sl = nullptr;
    tree.tables.sl2vl.set_injection(endpoint_named(tree.fabric, "L0-h0"), with_sl_on({}, 0, 15));
    EXPECT_THAT(tree.verdict().hosts.problems, testing::ElementsAre(testing::StartsWith("\"L0-h0\"")));
}

TEST(Lanes, CountsTheDestinationsThatShareOne) {
    Routed tree(Sketch::tree(1, 2, 4));
    EXPECT_EQ(verify_granted(tree.fabric, tree.tables).most_destinations_per_vl, 4);
    for (ChannelId out{0}; out < tree.fabric.channels().size(); ++out)
        tree.map_port(out, with_sl_on({}, 1, 1));
    tree.tables.path_sl = [](Lid, Lid to) { return static_cast<Sl>(raw(to) % 2); };
    const GrantedVerdict granted = verify_granted(tree.fabric, tree.tables);
    EXPECT_EQ(granted.most_destinations_per_vl, 2);
    EXPECT_EQ(granted.mean_destinations_per_vl, 2);
}

}  // namespace
}  // namespace ibweave
