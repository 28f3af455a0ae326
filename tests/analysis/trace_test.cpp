#include "analysis/verify/trace.h"

#include <gmock/gmock.h>

#include "fabric/error.h"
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

TEST(FindLid, TakesNamesGuidsAndLids) {
    const Fabric fabric = Sketch().adapter("n1 HCA-1", "A").adapter("n10 HCA-1", "A").build(1);
    const EndpointId id = endpoint_named(fabric, "n1 HCA-1");
    const Endpoint& port = fabric.endpoints()[id];
    for (const std::string& text : std::vector<std::string>{
             "n1 HCA-1", "n1", "N1", guid_text(port.guid), guid_text(port.guid).substr(2),
             "H-" + guid_text(fabric.endpoint_node(id).guid).substr(2),
             fmt::format("{:#x}", raw(port.lid))}) {
        EXPECT_EQ(find_lid(fabric, text), port.lid) << text;
    }
    EXPECT_EQ(find_lid(fabric, std::to_string(raw(port.lid_at(1)))), port.lid_at(1));
}

TEST(FindLid, RefusesWhatIsUnknownOrAmbiguous) {
    const Fabric fabric = Sketch().adapter("dual", "A").adapter("dual", "A").build();
    for (const char* text : {"", "dual", "nobody", "0", "999", "65537"})
        EXPECT_THROW(find_lid(fabric, text), Error) << text;
}

}  // namespace
}  // namespace ibweave
