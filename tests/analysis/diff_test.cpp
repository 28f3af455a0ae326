#include "analysis/diff/diff.h"

#include <gmock/gmock.h>

#include "analysis/verify/path.h"
#include "generators/generate.h"
#include "tests/analysis/routed.h"

namespace ibweave {
namespace {

TablesDiff diff_of(const Routed& before, const Routed& after) {
    return diff_tables({before.fabric, before.tables, before.verdict()},
                       {after.fabric, after.tables, after.verdict()});
}

TEST(Diff, ReassignedLidsAreNoChange) {
    FabricPlan plan = Sketch::tree(2, 3, 2).plan();
    const Routed before(plan);
    for (Node& node : plan.nodes) node.addresses[0].lid = static_cast<Lid>(500 - raw(node.addresses[0].lid));
    const TablesDiff diff = diff_of(before, Routed(plan));
    EXPECT_TRUE(diff.empty());
    EXPECT_EQ(diff.fabric.lids_reassigned, 11);
    EXPECT_EQ(diff.entries_compared, 5 * 11);
    EXPECT_EQ(diff.host_pairs_compared, 30);
    EXPECT_EQ(diff.host_pairs_rerouted, 0);
}

TEST(Diff, CountsEntriesBlocksAndPairs) {
    Routed before(Sketch::tree(2, 3, 2));
    before.send("L0", "L1-h0", "S0");
    before.send("L0", "L2", "S0");
    Routed after = before;
    after.send("L0", "L1-h0", "S1");
    after.send("L0", "L2", "S1");
    const TablesDiff diff = diff_of(before, after);
    EXPECT_EQ(diff.changed, (ChangeCounts{.entries = 2, .host_entries = 1, .blocks = 1}));
    EXPECT_EQ(diff.by_switch[switch_named(after.fabric, "L0")], diff.changed);
    EXPECT_EQ(diff.host_pairs_rerouted, 2);
    EXPECT_TRUE(diff.transition_loop.empty());
}

TEST(Diff, ListsWhatTheFabricLostAndGained) {
    const Routed before(Sketch::tree(2, 2, 1));
    FabricPlan plan = Sketch::tree(2, 2, 1).cut("L0", "S1").hosts("L1", 1).plan();
    plan.cables[0].rate.width = 1;
    const TablesDiff diff = diff_of(before, Routed(plan));
    EXPECT_THAT(diff.fabric.cables_lost,
                testing::ElementsAre(before.fabric.channels()[before.channel("L0", "S1")].cable));
    EXPECT_EQ(diff.fabric.cables_gained.size(), 1);
    EXPECT_EQ(diff.fabric.nodes_gained.size(), 1);
    EXPECT_EQ(diff.fabric.rates_changed.size(), 1);
    EXPECT_EQ(diff.changed.entries_added, 4);
    EXPECT_EQ(diff_of(Routed(plan), before).changed.entries_removed, 4);
}

TEST(Diff, SeesLanesPathSlsArbitrationAndMulticast) {
    Routed before(Sketch::tree(1, 2, 1));
    before.tables.arbitration.by_channel.assign(before.fabric.channels().size(), {.low = {{Vl{0}, 1}}});
    Routed after = before;
    after.map_turn(after.channel("S0", "L0"), after.channel("S0", "L1"), every_sl_on(1));
    after.tables.arbitration.by_channel[after.channel("S0", "L1")].low[0].weight = 9;
    after.tables.path_sl = [](Lid from, Lid to) { return from < to ? Sl{1} : Sl{0}; };
    after.tables.multicast[Lid{0xC000}] = {after.port_of("L0-h0")};
    const TablesDiff diff = diff_of(before, after);
    EXPECT_EQ(diff.changed, (ChangeCounts{.sl2vl_maps = 1, .arbitration = 1}));
    EXPECT_EQ(diff.path_sls_changed, 1);
    EXPECT_THAT(diff.multicast_changed, testing::ElementsAre(Lid{0xC000}));
    EXPECT_TRUE(diff_of(after, after).empty());
}

TEST(Diff, TwoSafeRoutingsCanLoopTogether) {
    const auto line = [](const std::string& a, const std::string& b) {
        Routed ring(Sketch::ring(5, 1));
        ring.tables = Routed(Sketch::ring(5, 1).cut(a, b)).tables;
        return ring;
    };
    const Routed before = line("R0", "R1"), after = line("R2", "R3");
    ASSERT_TRUE(before.verdict().strictly_safe() && after.verdict().strictly_safe());
    EXPECT_EQ(diff_of(before, after).transition_loop.size(), 5);
}

TEST(Diff, ReroutedPairsAgreeWithAWalkOfEachPair) {
    const auto way = [](const Routed& routed, Guid from, Guid to) {
        const Fabric& fabric = routed.fabric;
        const Lid lid = fabric.endpoints()[fabric.find_endpoint(to)].lid;
        std::vector<std::pair<Guid, Port>> hops;
        for (const ChannelId id :
             follow_path(fabric, routed.tables.unicast, fabric.find_endpoint(from), lid).channels) {
            hops.emplace_back(fabric.switches()[fabric.channels()[id].from].guid, fabric.channels()[id].port);
        }
        return hops;
    };
    for (unsigned seed = 0; seed < 10; ++seed) {
        const Routed before(generate("xgft:2,3,2:1,2,2", {.scramble = true, .seed = seed}));
        const Routed after(
            generate("xgft:2,3,2:1,2,2", {.cut = 2, .drop = 1, .scramble = true, .seed = seed, .absent = 1}));
        std::uint64_t rerouted = 0;
        for (const EndpointId from : after.fabric.hosts()) {
            for (const EndpointId to : after.fabric.hosts()) {
                const Guid a = after.fabric.endpoints()[from].guid, b = after.fabric.endpoints()[to].guid;
                rerouted += way(before, a, b) != way(after, a, b);
            }
        }
        EXPECT_EQ(diff_of(before, after).host_pairs_rerouted, rerouted);
        EXPECT_EQ(diff_of(after, before).host_pairs_rerouted, rerouted);
    }
}

}  // namespace
}  // namespace ibweave
