#include "analysis/verify/judgement.h"

#include <gmock/gmock.h>

#include "tests/analysis/routed.h"

namespace ibweave {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Judgement judged(const Routed& routed) {
    return judge(routed.fabric, routed.tables, routed.verdict());
}

TEST(Judgement, CountsHostsThatCannotReachEachOtherWhateverTheCause) {
    FabricPlan plan = Sketch::tree(1, 2, 2).hosts("Island", 1).plan();
    EXPECT_EQ(judged(Routed(plan)).headline,
              "UNSAFE: 8 host pairs cannot reach each other (no cables join them).");

    const Fabric fabric(plan);
    plan.nodes[fabric.endpoints()[endpoint_named(fabric, "L0-h0")].node].addresses[0].lid = kNoLid;
    Routed routed(plan);
    routed.set_entry("S0", "L1-h0", kNoPort);
    const Judgement judgement = judged(routed);
    EXPECT_EQ(
        judgement.headline,
        "UNSAFE: 15 host pairs cannot reach each other (no cables join them for 6; a port has no LID for 8; "
        "the tables lose their packets for 1).");
    EXPECT_FALSE(judgement.passes());
}

TEST(Judgement, CountsAPairOnceHoweverManyLidsItLoses) {
    Routed routed(Sketch::tree(1, 2, 2), 2);
    const Endpoint& to = routed.fabric.endpoints()[endpoint_named(routed.fabric, "L1-h0")];
    for (unsigned offset = 0; offset < 3; ++offset)
        routed.tables.unicast.set(switch_named(routed.fabric, "S0"), to.lid_at(offset), kNoPort);
    EXPECT_EQ(judged(routed).unreachable_host_pairs, 2);
}

TEST(Judgement, PutsHostsBeforeSwitches) {
    Routed routed(Sketch::tree(2, 2, 2));
    routed.set_entry("S0", "S1", kNoPort);
    const Judgement judgement = judged(routed);
    EXPECT_THAT(judgement.headline,
                testing::AllOf(StartsWith("SAFE FOR HOSTS"), HasSubstr("lost for 1 pair")));
    EXPECT_TRUE(judgement.serves_hosts());
    EXPECT_FALSE(judgement.passes());
}

TEST(Judgement, HasNothingToCheckWithoutAPairOfHosts) {
    for (const unsigned hosts : {0, 1}) {
        const Judgement judgement = judged(Routed(Sketch::tree(1, 2, 0).hosts("L0", hosts)));
        EXPECT_THAT(judgement.headline, StartsWith("NOTHING TO CHECK"));
        EXPECT_TRUE(judgement.passes());
    }
}

TEST(Judgement, SaysWhatItCouldNotCheck) {
    FabricPlan plan = Sketch::tree(1, 2, 2).plan();
    EXPECT_EQ(judged(Routed(plan)).lines().size(), 1);
    plan.cables[0].active = false;
    Routed routed(plan);
    EXPECT_THAT(judged(routed).headline, StartsWith("SAFE as far as checked"));
    routed.tables.unseen.adaptive_switches = 2;
    EXPECT_THAT(
        judged(routed).lines(),
        ElementsAre(StartsWith("UNVERIFIED"), StartsWith("Not checked: adaptive routing, which is on in 2"),
                    StartsWith("Not checked: 1 link that is not Active")));

    Routed bare(Sketch::tree(1, 2, 2));
    for (const Endpoint& to : bare.fabric.endpoints())
        bare.tables.unicast.set(switch_named(bare.fabric, "S0"), to.lid, kNoPort);
    EXPECT_THAT(judged(bare).unchecked, ElementsAre(StartsWith("1 switch with no table, first \"S0\"")));
}

}  // namespace
}  // namespace ibweave
