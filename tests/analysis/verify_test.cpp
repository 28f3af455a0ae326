#include <gmock/gmock.h>

#include "base/error.h"
#include "tests/analysis/routed.h"

namespace ibweave {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Verify, PassesATreeAndCountsItsLoad) {
    const Routed tree(Sketch::tree(2, 3, 2));
    const Verdict verdict = tree.verdict();
    EXPECT_TRUE(verdict.safe());
    EXPECT_EQ(verdict.load[tree.channel("L0", "S0")], 4);
    EXPECT_EQ(verdict.load[tree.port_of("L0-h0")], 0);
    EXPECT_EQ(verdict.peak_load, 4);
    EXPECT_EQ(verdict.vl_count, 1);
}

TEST(Verify, SplitsAPairOverTheDestinationsLids) {
    const Routed tree(Sketch::tree(2, 2, 1), 2);
    EXPECT_EQ(tree.verdict().peak_load, 0.5);
}

TEST(Verify, PassesFabricsWithNothingToRoute) {
    EXPECT_TRUE(verify(Fabric(), {}).strictly_safe());
    EXPECT_TRUE(Routed(Sketch().add_switch("A")).verdict().strictly_safe());
    EXPECT_TRUE(Routed(Sketch().hosts("A", 2)).verdict().strictly_safe());
}

TEST(Verify, NamesEachWayToLoseAPacket) {
    const std::vector<std::pair<Port, std::string>> cases{{kNoPort, "has no entry for LID"},
                                                          {Port{200}, "to port 200, but has only 4 ports"},
                                                          {Port{4}, "to port 4, which has no cable"},
                                                          {Port{1}, "leads to \"L0-h0\""},
                                                          {Port{0}, "leads to \"L0\""}};
    for (const auto& [port, words] : cases) {
        Routed tree(Sketch::tree(2, 2, 2).cut("L0", "S1"));
        tree.set_entry("L0", "L1-h0", port);
        const Verdict verdict = tree.verdict();
        EXPECT_EQ(verdict.hosts.lost_pairs, 2);
        EXPECT_EQ(verdict.hosts.looping_pairs, 0);
        EXPECT_EQ(verdict.management.lost_pairs, 1);
        EXPECT_THAT(verdict.hosts.problems, ElementsAre(AllOf(HasSubstr("\"L0\""), HasSubstr(words))));
    }
}

TEST(Verify, LosesEverySourceWhenTheLastSwitchIsWrong) {
    Routed tree(Sketch::tree(1, 2, 2));
    tree.set_entry("L1", "L1-h0", Port{2});
    EXPECT_EQ(tree.verdict().hosts.lost_pairs, 3);
}

TEST(Verify, FindsAForwardingLoop) {
    Routed tree(Sketch::tree(1, 3, 1));
    tree.send("S0", "L2-h0", "L0");
    const Verdict verdict = tree.verdict();
    EXPECT_EQ(verdict.hosts.lost_pairs, 2);
    EXPECT_EQ(verdict.hosts.looping_pairs, 2);
    EXPECT_THAT(verdict.hosts.problems, ElementsAre(HasSubstr("forwarding loop")));
}

TEST(Verify, KeepsManagementLossesApart) {
    Routed tree(Sketch::tree(2, 2, 1));
    tree.set_entry("S0", "S1", kNoPort);
    const Verdict verdict = tree.verdict();
    EXPECT_TRUE(verdict.hosts.sound());
    EXPECT_EQ(verdict.management.lost_pairs, 1);
    EXPECT_FALSE(verdict.safe());
}

TEST(Verify, LosesEverythingWithoutTables) {
    EXPECT_EQ(verify(Sketch::tree(1, 2, 2).build(), {}).hosts.lost_pairs, 12);
}

TEST(Verify, RefusesTablesOfAnotherSize) {
    EXPECT_THROW(verify(Sketch::ring(4, 1).build(), Routed(Sketch::ring(5, 1)).tables), Error);
}

TEST(Verify, PrintsTheCreditLoopOfARingOfFive) {
    const Routed ring(Sketch::ring(5, 1));
    const CreditLoop loop = ring.verdict().hosts.credit_loop;
    ASSERT_EQ(loop.size(), 5);
    for (std::size_t i = 0; i < 5; ++i) {
        EXPECT_EQ(ring.fabric.channels()[loop[i].channel].to,
                  ring.fabric.channels()[loop[(i + 1) % 5].channel].from);
    }
    EXPECT_THAT(credit_loop_text(ring.fabric, loop), HasSubstr("VL0 -> \"R2\""));
}

TEST(Verify, TellsALoopOfManagementTrafficFromOneOfHosts) {
    const Verdict verdict = Routed(Sketch::ring(5, 0).hosts("R0", 1).hosts("R2", 1)).verdict();
    EXPECT_TRUE(verdict.safe());
    EXPECT_FALSE(verdict.strictly_safe());
    EXPECT_EQ(verdict.management.credit_loop.size(), 5);
}

TEST(Verify, CountsAggregationNodesAsManagement) {
    Sketch ring = Sketch::ring(5, 0);
    for (const std::string at : {"R0", "R1", "R2", "R3", "R4"}) ring.adapter(at + " Aggregation Node", at);
    const Verdict verdict = Routed(ring).verdict();
    EXPECT_TRUE(verdict.safe());
    EXPECT_EQ(verdict.peak_load, 0);
}

TEST(Verify, AllowsSixtyFourHopsAndNoMore) {
    const auto chain = [](unsigned switches) {
        return Routed(Sketch::ring(switches, 1).cut("R0", "R1")).verdict();
    };
    EXPECT_TRUE(chain(63).strictly_safe());
    EXPECT_EQ(chain(64).hosts.lost_pairs, 2);
    EXPECT_EQ(chain(64).management.lost_pairs, 0);
    EXPECT_THAT(chain(65).hosts.problems, Contains(HasSubstr("limit of 64 hops")));
}

TEST(Verify, ListsIslandsAndPortsWithoutALidButLosesNothing) {
    FabricPlan plan = Sketch::tree(1, 2, 2).hosts("Island", 1).plan();
    plan.nodes[1].addresses[0].lid = kNoLid;
    const Routed routed(plan);
    const Verdict verdict = routed.verdict();
    EXPECT_TRUE(verdict.strictly_safe());
    EXPECT_THAT(verdict.unaddressed, ElementsAre(endpoint_named(routed.fabric, "L0-h0")));
    EXPECT_EQ(verdict.unjoined_host_pairs, 6);
    EXPECT_EQ(verdict.peak_load, 2);
}

}  // namespace
}  // namespace ibweave
