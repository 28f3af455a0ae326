#include "fabric/fabric.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "base/error.h"
#include "fabric/names.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_rejected(const FabricPlan& plan, const char* cause) {
    EXPECT_THAT([&] { return Fabric(plan); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

TEST(Fabric, IndicesIgnoreTheOrderOfThePlan) {
    const FabricPlan plan = Sketch::tree(2, 3, 2).plan();
    FabricPlan reversed = plan;
    std::reverse(reversed.nodes.begin(), reversed.nodes.end());
    for (Cable& cable : reversed.cables) {
        for (CableEnd* end : {&cable.a, &cable.b}) end->node = NodeId(plan.nodes.size() - 1 - end->node);
    }
    const Fabric a(plan), b(reversed);
    ASSERT_EQ(a.endpoints().size(), 11U);
    for (EndpointId id{0}; id < 11; ++id) EXPECT_EQ(a.endpoints()[id].guid, b.endpoints()[id].guid);
}

TEST(Fabric, AlignsLidRanges) {
    const Fabric fabric = Sketch::tree(1, 2, 2).build(2);
    for (const EndpointId host : fabric.hosts()) {
        EXPECT_EQ(raw(fabric.endpoints()[host].lid) % 4, 0);
        EXPECT_EQ(fabric.endpoint_of(fabric.endpoints()[host].lid_at(3)), host);
    }
}

TEST(Fabric, NamesWhatIsWrongWithAPlan) {
    const FabricPlan sound = Sketch::tree(1, 2, 1).plan();
    FabricPlan plan = sound;
    plan.cables.push_back(plan.cables[0]);
    expect_rejected(plan, "port 1 has two cables");
    plan = sound;
    plan.nodes[1].addresses[0].lid = plan.nodes[0].addresses[0].lid;
    expect_rejected(plan, "both have LID 1");
    plan = sound;
    plan.nodes[0].port_count = 255;
    expect_rejected(plan, "limit of 254");
    plan = sound;
    plan.nodes[0].addresses[0].lid = Lid{0xC000};
    expect_rejected(plan, "end at 49151");
}

TEST(Fabric, RemovingASwitchRemovesItsHosts) {
    const Fabric whole = Sketch::tree(1, 2, 2).build();
    const Fabric left(without(whole.plan(), {whole.switches()[switch_named(whole, "L0")].node}, {}));
    EXPECT_EQ(left.hosts().size(), 2U);
    EXPECT_EQ(left.plan().nodes.size(), 4U);
}

TEST(Names, StayOnOneLine) {
    EXPECT_EQ(printable("a\"\n\x1b[2J\xff"), "a\"\\x0a\\x1b[2J\\xff");
}

}  // namespace
}  // namespace ibweave
