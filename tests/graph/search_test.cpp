#include "graph/search.h"

#include <gmock/gmock.h>

#include "generators/generate.h"
#include "graph/distances.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

TEST(Search, CountsHopsFromTheNearestRoot) {
    const Fabric fabric = Sketch::ring(7, 0).add_switch("alone").build();
    const std::vector<SwitchId> roots{switch_named(fabric, "R0"), switch_named(fabric, "R2")};
    const std::vector<unsigned> hops = hops_from(SwitchGraph::cabled(fabric), roots);
    EXPECT_EQ(hops[switch_named(fabric, "R1")], 1U);
    EXPECT_EQ(hops[switch_named(fabric, "R4")], 2U);
    EXPECT_EQ(hops[switch_named(fabric, "R5")], 2U);
    EXPECT_EQ(hops[switch_named(fabric, "alone")], kNone);
}

TEST(Search, AgreesWithTheTableOfDistances) {
    const Fabric fabric(generate("random:70,3,1", {.cut = 20}));
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    const Distances table = Distances::hops(graph, Workers(1));
    for (SwitchId at{0}; at < graph.size(); ++at)
        EXPECT_THAT(hops_from(graph, {&at, 1}), testing::ElementsAreArray(table.from(at)));
}

TEST(Search, FindsTheSwitchThatHoldsTheRestTogether) {
    const Fabric fabric = Sketch::ring(6, 0).build();
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    std::vector<bool> gone(graph.size());
    EXPECT_TRUE(stays_connected_without(graph, switch_named(fabric, "R3"), gone));
    gone[switch_named(fabric, "R0")] = true;
    EXPECT_FALSE(stays_connected_without(graph, switch_named(fabric, "R3"), gone));
    EXPECT_TRUE(stays_connected_without(graph, switch_named(fabric, "R1"), gone));
}

}  // namespace
}  // namespace ibweave
