// Traffic and errors drawn by name, and the counters that ports would show for them.
#pragma once

#include <map>

#include "fabric/forwarding_tables.h"
#include "fabric/port_counters.h"

namespace ibweave {

// The port of the switch or host `from` that leads to `to`. Throws if there is none.
SideId side_between(const Sides& sides, const std::string& from, const std::string& to);

struct PortLoads {
    struct Flow {
        std::string from, to;
        // Of line rate. Flows that want all of it share their busiest port evenly, and wait for it. One that
        // wants less gets that, and waits where it meets them.
        double share = 1;
    };
    struct Fault {
        std::string at, toward;
        Counter counter = Counter::SymbolErrors;
        double per_second = 100;
    };
    using Rates = ListBy<SideId, ByCounter<double>>;

    // What each counter gains in a second.
    Rates rates(const Sides& sides, const ForwardingTables& tables) const;
    // After that long, all in 64 bits.
    CounterSample sample(const Sides& sides, const ForwardingTables& tables, double seconds) const;

    std::vector<Flow> flows{};
    std::vector<Fault> faults{};
};

// For Sketch::tree(4, 4, 4) under D-mod-K, in which the route to each leaf's first host takes one spine.
inline const PortLoads kTwoFlowsOnOneCable{{{"L0-h0", "L1-h0"}, {"L0-h1", "L2-h0"}}};
inline const PortLoads kHotHostWithVictim{
    {{"L0-h0", "L1-h0"}, {"L2-h1", "L1-h0"}, {"L3-h1", "L1-h0"}, {"L0-h1", "L2-h0", 0.3}}};

}  // namespace ibweave
