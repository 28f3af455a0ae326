#include <gmock/gmock.h>

#include "analysis/verify/group_check.h"
#include "generators/generate.h"
#include "routing/trees/legal_groups.h"
#include "tests/sim/rig.h"
#include "tests/support/by_name.h"

namespace ibweave::sim {
namespace {

struct AdaptiveRig : Rig {
    AdaptiveRig(FabricPlan plan, bool qos) : Rig(std::move(plan)) {
        const Routing routing = route(fabric, "weave", {.qos = qos});
        tables = routing.tables;
        groups = legal_groups(SwitchGraph::usable(fabric), routing.state.rule, tables.unicast);
        options.queues = "voq";
        options.adaptive = &groups;
    }

    PortGroups groups;
};

TEST(Groups, HoldEveryUplinkOfATreeAndOneWayDown) {
    const AdaptiveRig rig(Sketch::tree(3, 4, 3).plan(), false);
    const Lid lid = lid_named(rig.fabric, "L0-h1");
    EXPECT_EQ(rig.groups.at(switch_named(rig.fabric, "L2"), lid).size(), 3);
    EXPECT_EQ(rig.groups.at(switch_named(rig.fabric, "S1"), lid).size(), 1);
    EXPECT_EQ(rig.groups.at(switch_named(rig.fabric, "L0"), lid).size(), 0);
}

TEST(Groups, OfOurRulesHaveNoCreditLoopAndLoseNothingUnderLoad) {
    for (const char* spec : {"xgft:3,3,3:1,2,2", "kns:4,2,1", "torus:4,5:1", "hyperx:3,4:2",
                             "dragonfly:3,1,2", "megafly:2,2,2", "random:20,4,1"}) {
        for (const unsigned variant : {0, 1, 2, 3}) {
            SCOPED_TRACE(fmt::format("{} {}", spec, variant));
            AdaptiveRig rig(generate(spec, {.cut = variant / 2 * 2}, {.parallel = 1 + variant % 2}),
                            variant % 3 == 0);
            EXPECT_THAT(credit_loop_over_groups(rig.fabric, rig.tables.sl2vl, rig.groups),
                        testing::IsEmpty());
            rig.options.buffer_bytes = 4 * 4096;
            rig.options.duration = 100;
            EXPECT_TRUE(rig.pattern({}).run().sound());
        }
    }
}

TEST(Groups, AreCheckedAsAWhole) {
    AdaptiveRig rig(Sketch::ring(4, 1).plan(), false);
    EXPECT_THAT(credit_loop_over_groups(rig.fabric, rig.tables.sl2vl, rig.groups), testing::IsEmpty());
    // Both ways round to the opposite switch, although the tables alone are safe.
    PortGroups all{{{}}, {}, rig.groups.column_of};
    for (SwitchId end{0}; end < 4; ++end) {
        for (const Endpoint& to : rig.fabric.endpoints()) {
            if (to.at == end) all.column_of[raw(to.lid)] = end;
        }
        PortGroups::Column& column = all.columns.emplace_back(4);
        for (SwitchId at{0}; at < 4; ++at) {
            std::vector<Port> direct, both;
            for (const Channel& port : rig.fabric.ports(at)) {
                if (port.joins_switches()) (port.to == end ? direct : both).push_back(port.port);
            }
            if (at == end) continue;
            column[at] = all.groups.size();
            all.groups.push_back(direct.empty() ? both : direct);
        }
    }
    EXPECT_EQ(credit_loop_over_groups(rig.fabric, rig.tables.sl2vl, all).size(), 4);
}

TEST(AdaptiveRouting, SpreadsAPermutationAndReordersUnlessItWaitsForSilence) {
    AdaptiveRig rig(generate("xgft:8,8:1,8"), false);
    const SimResult each_packet = rig.pattern({PatternKind::Permutation}).run();
    EXPECT_GT(each_packet.all.throughput, 0.93);
    rig.pattern({PatternKind::HotSpot});
    EXPECT_GT(rig.run().packets.reordered, 100);
    rig.options.silence_us = 1e5;
    EXPECT_EQ(rig.run().packets.reordered, 0);
    rig.options.adaptive = nullptr;
    EXPECT_LT(rig.pattern({PatternKind::Permutation}).run().all.throughput, 0.75);
}

TEST(AdaptiveRouting, AfterASilenceMovesAFlowOffABusyCable) {
    AdaptiveRig rig(Sketch::tree(2, 3, 2).plan(), false);
    rig.tables.unicast.set(
        switch_named(rig.fabric, "L0"), lid_named(rig.fabric, "L2-h0"),
        rig.tables.unicast.port(switch_named(rig.fabric, "L0"), lid_named(rig.fabric, "L1-h0")));
    rig.flow("L0-h0", "L1-h0").flow("L0-h1", "L2-h0", 0.2);
    rig.options.silence_us = 10;  // a packet takes 4
    EXPECT_NEAR(rig.shares().front(), 1, 0.01);
    rig.options.adaptive = nullptr;
    EXPECT_NEAR(rig.shares().front(), 0.8, 0.01);
}

}  // namespace
}  // namespace ibweave::sim
