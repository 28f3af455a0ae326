// The tree that the loads of tests/support/port_loads.h are drawn on, routed.
#pragma once

#include <gmock/gmock.h>

#include "counters/diagnosis.h"
#include "engines/registry.h"
#include "pipeline/route.h"
#include "tests/support/port_loads.h"
#include "tests/support/sketch.h"

namespace ibweave {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class SmallTree : public testing::Test {
protected:
    explicit SmallTree(const Sketch& sketch = Sketch::tree(4, 4, 4)) : fabric(sketch.build()) {}

    SideId side(const std::string& from, const std::string& to) const {
        return side_between(sides, from, to);
    }
    EndpointId host(const std::string& name) const { return endpoint_named(fabric, name); }
    CounterSample sample(const PortLoads& loads, double seconds) const {
        return loads.sample(sides, tables, seconds);
    }
    counters::Activity activity(const PortLoads& loads) const {
        return counters::activity_between(sides, sample(loads, 10), sample(loads, 11));
    }

    const Fabric fabric;
    const Sides sides{fabric};
    const Routing routing = route(fabric, engine_named("weave"));
    ForwardingTables tables = routing.tables.unicast;
};

}  // namespace ibweave
