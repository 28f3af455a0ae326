#include "analysis/verify/trace.h"

#include <gmock/gmock.h>

#include "fabric/names.h"
#include "tests/analysis/routed.h"

namespace ibweave {
namespace {

TEST(Trace, FollowsPortsAndLanesOnTheGrantedSl) {
    Routed tree(Sketch::tree(1, 2, 1));
    tree.map_port(tree.channel("S0", "L1"), with_sl_on(with_sl_on({}, 2, 5), 3, 15));
    tree.tables.path_sl = [](Lid, Lid) { return Sl{2}; };
    const Lid from = lid_named(tree.fabric, "L0-h0"), to = lid_named(tree.fabric, "L1-h0");
    const Trace trace = trace_route(tree.fabric, tree.tables, from, to);
    ASSERT_EQ(trace.hops.size(), 3);
    EXPECT_EQ(trace.problem, "");
    EXPECT_EQ(trace.hops[1].out, tree.channel("S0", "L1"));
    EXPECT_EQ(trace.hops[1].vl, Vl{5});
    EXPECT_EQ(trace.hops[2].in, Port{2});
    const Trace dropped = trace_route(tree.fabric, tree.tables, from, to, Sl{3});
    EXPECT_EQ(dropped.hops.size(), 2);
    EXPECT_THAT(dropped.problem, testing::HasSubstr("drops it"));
}

TEST(Trace, StopsAtAForwardingLoop) {
    Routed tree(Sketch::tree(1, 2, 1));
    tree.send("S0", "L1-h0", "L0");
    const Trace trace = trace_route(tree.fabric, tree.tables, lid_named(tree.fabric, "L0-h0"),
                                    lid_named(tree.fabric, "L1-h0"));
    EXPECT_EQ(trace.hops.size(), 2);
    EXPECT_THAT(trace.problem, testing::HasSubstr("forwarding loop"));
}

}  // namespace
}  // namespace ibweave
