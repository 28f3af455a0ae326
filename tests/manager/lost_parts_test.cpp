#include "manager/lost_parts.h"

#include <gmock/gmock.h>

#include "tests/support/sketch.h"

namespace ibweave {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct SeenParts : testing::Test {
    SeenParts() { lost.observe(whole); }

    const Fabric whole = Sketch::tree(2, 3, 1).build();
    const NodeId spine = whole.switches()[switch_named(whole, "S1")].node;
    LostParts lost;
};

TEST_F(SeenParts, ASwitchIsMissingUntilItIsBack) {
    for (int sweep = 0; sweep < 2; ++sweep) {
        lost.observe(Fabric(without(whole.plan(), {spine}, {})));
        EXPECT_THAT(lost.switches(), ElementsAre(testing::StartsWith("\"S1\"")));
        EXPECT_THAT(lost.cables(), IsEmpty());
    }
    lost.observe(whole);
    EXPECT_THAT(lost.switches(), IsEmpty());
}

TEST_F(SeenParts, ASwitchThatIsReplacedIsNotMissing) {
    lost.observe(Fabric(without(whole.plan(), {spine}, {})));
    FabricPlan plan = whole.plan();
    plan.nodes[spine].guid = plan.nodes[spine].addresses[0].guid = Guid{0xabc0};
    lost.observe(Fabric(plan));
    EXPECT_THAT(lost.switches(), IsEmpty());
    EXPECT_THAT(lost.cables(), IsEmpty());
}

TEST_F(SeenParts, ACableIsNamedWithBothPorts) {
    lost.observe(
        Fabric(without(whole.plan(), {}, {whole.channels()[channel_between(whole, "L2", "S1")].cable})));
    ASSERT_EQ(lost.cables().size(), 1);
    EXPECT_THAT(lost.cables()[0].name, testing::AllOf(testing::ContainsRegex("\"L2\" [^ ]* port 3"),
                                                      testing::ContainsRegex("\"S1\" [^ ]* port 3")));
}

}  // namespace
}  // namespace ibweave
