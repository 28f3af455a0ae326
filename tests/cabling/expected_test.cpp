#include "tests/cabling/miswired.h"
#include "tests/support/sketch.h"

namespace ibweave::cabling {
namespace {

std::vector<std::string> titles_against(const FabricPlan& expected, const FabricPlan& present) {
    const Fabric fabric(present);
    return titles(fabric, inspect(fabric, "plan", Fabric(expected)));
}

TEST(Expected, FollowingTheAdviceRestoresThePlan) {
    for (const char* spec : {"xgft:2,4:1,2:1,2", "kns:3,2,1", "random:12,3,1"}) {
        for (unsigned seed = 1; seed <= 40; ++seed) {
            SCOPED_TRACE(testing::Message() << spec << ", seed " << seed);
            Miswired wired(spec, seed);
            for (unsigned fault = 0; fault < seed % 4; ++fault) wired.swap_ends();
            for (unsigned fault = 0; fault < seed % 3; ++fault) wired.move_end();
            if (seed % 2 == 0) {
                wired.any_switch_cable() = {wired.new_port(wired.whole.switches()[0].node),
                                            wired.new_port(wired.whole.switches()[1].node)};
            }
            const Expectation found = compare_with_expected("plan", wired.whole, Fabric(wired.plan));
            FabricPlan plan = without(repaired(wired.plan, moves_of(found.swaps, found.moved_cables)), {},
                                      found.extra_cables);
            for (const CableId id : found.absent_cables) plan.cables.push_back(found.plan.cables[id]);
            EXPECT_EQ(wiring_of(plan), wiring_of(wired.whole.plan()));
            EXPECT_EQ(plan.cables.size(), wired.whole.plan().cables.size());
        }
    }
}

TEST(Expected, ASwapOrAMoveIsOneFaultInAnyGraph) {
    for (unsigned seed = 1; seed <= 20; ++seed) {
        Miswired swapped("random:12,3,1", seed), moved("random:12,3,1", seed);
        swapped.swap_ends();
        moved.move_end();
        EXPECT_THAT(titles_against(swapped.whole.plan(), swapped.plan),
                    testing::ElementsAre("1 swapped pair of cables"));
        EXPECT_THAT(titles_against(moved.whole.plan(), moved.plan),
                    testing::ElementsAre("1 misplaced cable"));
    }
}

TEST(Expected, TheCablesOfAnAbsentOrStrayNodeAreNotToldAgain) {
    const FabricPlan small = Sketch::tree(2, 3, 2).plan(),
                     large = Sketch::tree(3, 3, 2).adapter("io", "L0").plan();
    EXPECT_THAT(titles_against(large, small), testing::ElementsAre("1 absent switch", "1 absent host"));
    EXPECT_THAT(titles_against(small, large), testing::ElementsAre("1 stray switch", "1 extra host"));
}

TEST(Expected, OnlyACableThatHasSlowedIsADifference) {
    const FabricPlan whole = Sketch::tree(3, 3, 2).plan();
    FabricPlan slow = whole;
    slow.cables.back().rate.width = 1;
    EXPECT_THAT(titles_against(whole, slow), testing::ElementsAre("1 cable is slower than expected"));
    EXPECT_THAT(titles_against(slow, slow), testing::IsEmpty());
    EXPECT_THAT(titles_against(slow, whole), testing::IsEmpty());
}

}  // namespace
}  // namespace ibweave::cabling
