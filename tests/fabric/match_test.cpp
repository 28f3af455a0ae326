#include <gmock/gmock.h>

#include "fabric/fabric_match.h"
#include "fabric/table_delta.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

TEST(FabricMatch, FollowsPartsThroughNewIndicesAndLids) {
    const Fabric before = Sketch::tree(2, 3, 2).build();
    FabricPlan plan = without(before.plan(), {before.switches()[switch_named(before, "L0")].node},
                              {before.channels()[channel_between(before, "L1", "S0")].cable});
    for (Node& node : plan.nodes) node.addresses[0].lid = static_cast<Lid>(100 - raw(node.addresses[0].lid));
    const Fabric after(plan);
    const FabricMatch now(before, after);
    EXPECT_EQ(now.switches[switch_named(before, "L0")], kNone);
    EXPECT_EQ(now.switches[switch_named(before, "S1")], switch_named(after, "S1"));
    EXPECT_EQ(now.endpoints[endpoint_named(before, "L0-h1")], kNone);
    EXPECT_EQ(now.lid(lid_named(before, "L2-h1")), lid_named(after, "L2-h1"));
    EXPECT_NE(now.ports[channel_between(before, "L1", "S0")], kNone);
    EXPECT_EQ(now.channels[channel_between(before, "L1", "S0")], kNone);
    EXPECT_EQ(now.channels[channel_between(before, "L1", "S1")], channel_between(after, "L1", "S1"));

    ForwardingTables tables(before);
    tables.set(switch_named(before, "S1"), lid_named(before, "L2-h1"), Port{3});
    ForwardingTables expected(after);
    expected.set(switch_named(after, "S1"), lid_named(after, "L2-h1"), Port{3});
    EXPECT_EQ(FabricMatch(after, before).carry(tables), expected);
}

TEST(FabricMatch, KnowsAnAdapterByEitherOfItsGuids) {
    const Fabric before = Sketch().hosts("S", 3).build();
    FabricPlan plan = before.plan();
    const auto node = [&](const char* name) -> Node& {
        return plan.nodes[before.endpoints()[endpoint_named(before, name)].node];
    };
    node("S-h0").guid = Guid{0xA0};
    node("S-h1").addresses[0].guid = Guid{0xB1};
    node("S-h2").guid = Guid{0xC0};
    node("S-h2").addresses[0].guid = Guid{0xC1};
    EXPECT_THAT(FabricMatch(Fabric(plan), before).endpoints,
                testing::ElementsAre(EndpointId{0}, EndpointId{1}, EndpointId{2}, EndpointId{kNone}));
}

TEST(TableDelta, ListsEntriesBySwitch) {
    const ForwardingTables before(3, 200);
    ForwardingTables after = before;
    for (const Lid lid : {Lid{199}, Lid{63}, Lid{1}}) after.set(SwitchId{1}, lid, Port{4});
    const TableDelta delta(before, after);
    for (SwitchId at{0}; at < 3; ++at) {
        std::vector<Lid> lids;
        delta.for_each_entry(at, [&](Lid lid) { lids.push_back(lid); });
        EXPECT_EQ(lids, at == 1 ? (std::vector{Lid{1}, Lid{63}, Lid{199}}) : std::vector<Lid>{});
    }
}

}  // namespace
}  // namespace ibweave
