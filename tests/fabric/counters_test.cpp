#include <gtest/gtest.h>

#include "fabric/port_counters.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

TEST(CounterSample, CarriesItsDeltasToACaptureThatKnowsAdaptersByPortGuid) {
    const Fabric full = Sketch::tree(1, 2, 1).build();
    FabricPlan plan = full.plan();
    for (Node& node : plan.nodes) {
        if (node.kind == NodeKind::Adapter) node.guid = node.addresses.front().guid;
    }
    const Fabric by_port(plan);
    const Sides from(full), to(by_port);
    CounterSample sample;
    sample.ports.resize(from.size());
    sample.deltas.resize(from.size());
    const EndpointId host = full.hosts().back();
    ASSERT_NE(full.endpoint_node(host).guid, by_port.endpoint_node(host).guid);
    sample.deltas[from.of(host)].tick = 4;
    EXPECT_EQ(sample.carried(from, to).deltas[to.of(host)], sample.deltas[from.of(host)]);
}

}  // namespace
}  // namespace ibweave
