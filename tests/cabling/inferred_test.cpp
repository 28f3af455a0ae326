#include "tests/cabling/miswired.h"
#include "tests/support/sketch.h"

namespace ibweave::cabling {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> inferred_titles(const FabricPlan& plan) {
    const Fabric fabric(plan);
    return titles(fabric, inspect(fabric));
}

TEST(Inferred, NothingIsOddInAWholeFabric) {
    for (const char* spec : {"xgft:4,8:1,4", "xgft:3,4,5:1,2,3", "xgft:6,4:1,2:1,3", "kns:4,6:2",
                             "kns:8,2,1,2", "hyperx:5,4:2", "torus:5,6:1", "mesh:4,5:1", "dragonfly:4,2,2",
                             "dragonfly:8,2,4,9", "megafly:3,3,2", "slimfly:5,2", "random:30,4,2"}) {
        EXPECT_THAT(inferred_titles(generate(spec, {.scramble = true, .absent = 2})), IsEmpty()) << spec;
    }
}

TEST(Inferred, FollowingTheAdviceUndoesASwap) {
    for (const char* spec : {"xgft:4,8:1,4", "xgft:4,6:1,3:1,2", "kns:6,2,2", "kns:4,3,1"}) {
        unsigned named = 0;
        for (unsigned seed = 1; seed <= 10; ++seed) {
            SCOPED_TRACE(testing::Message() << spec << ", seed " << seed);
            Miswired wired(spec, seed);
            wired.swap_ends();
            const Fabric fabric(wired.plan);
            const Inspection found = inspect(fabric);
            if (found.swaps.empty()) continue;
            ++named;
            EXPECT_THAT(titles(fabric, found), ElementsAre("1 swapped pair of cables (inferred)"));
            EXPECT_EQ(wiring_of(repaired(wired.plan, moves_of(found.swaps, {}))),
                      wiring_of(wired.whole.plan()));
        }
        // Some swaps leave a graph that is just as regular.
        EXPECT_GE(named, 8) << spec;
    }
}

TEST(Inferred, AMovedPlugIsOneFaultWithItsPlace) {
    for (unsigned seed = 1; seed <= 10; ++seed) {
        SCOPED_TRACE(seed);
        Miswired wired("xgft:4,8:1,4", seed);
        wired.move_end();
        const Fabric fabric(wired.plan);
        const Inspection found = inspect(fabric);
        EXPECT_THAT(titles(fabric, found), ElementsAre("1 misplaced cable (inferred)"));
        EXPECT_EQ(wiring_of(repaired(wired.plan, found.moves)), wiring_of(wired.whole.plan()));
    }
}

TEST(Inferred, ADeadSwitchShowsInThePortsThatLedToIt) {
    for (const char* spec : {"kns:6,2,2", "xgft:4,4,6:1,4,4", "megafly:3,3,2"}) {
        const Fabric whole(generate(spec));
        for (unsigned seed = 1; seed <= 5; ++seed) {
            SCOPED_TRACE(testing::Message() << spec << ", seed " << seed);
            const Fabric fabric(generate(spec, {.drop = 1, .seed = seed}));
            const std::vector<Shortfall> shortfalls = inspect(fabric).shortfalls;
            EXPECT_GE(shortfalls.size(), 3);
            for (const Shortfall& each : shortfalls) {
                ASSERT_EQ(each.end.ports.size(), 1);
                const SwitchId at = whole.find_switch(fabric.switches()[each.end.at].guid);
                const SwitchId far = whole.channel(at, each.end.ports[0]).to;
                EXPECT_EQ(fabric.find_switch(whole.switches()[far].guid), kNone);
            }
        }
    }
}

TEST(Inferred, EachKindOfFaultIsToldOnce) {
    const auto tree = [] { return Sketch::tree(4, 8, 2); };
    EXPECT_THAT(inferred_titles(tree().cut("L1", "S2").plan()),
                ElementsAre("1 missing cable (inferred, as are the ports)"));
    EXPECT_THAT(inferred_titles(tree().cable("L1", "L2").plan()), ElementsAre("1 extra cable (inferred)"));
    EXPECT_THAT(inferred_titles(tree().cable("L1", "spare").plan()),
                ElementsAre("1 stray switch (inferred)"));
    EXPECT_THAT(inferred_titles(tree().cable("L1", "L1").plan()),
                ElementsAre("1 cable from a switch to itself"));
    EXPECT_THAT(inferred_titles(tree().cut("L1", "S2").cable("L1", "S2", {.width = 1}).plan()),
                ElementsAre("1 slow cable"));
    EXPECT_THAT(inferred_titles(tree().hosts("alone", 1).plan()),
                testing::Contains("1 part has no cable to the rest"));
}

}  // namespace
}  // namespace ibweave::cabling
