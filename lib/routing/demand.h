// The traffic that routes are made for: that which can occur, and that which is known to run.
#pragma once

#include "demand/demand_classes.h"
#include "routing/destination.h"
#include "routing/known_traffic.h"

namespace ibweave {

struct DemandSources {
    bool is_inferred = false;  // if not, all hosts send to all
    const PortPartitions* partitions = nullptr;
    const Workload* workload = nullptr;
};

class Demand {
public:
    Demand(const SwitchGraph& graph, const DemandSources& sources);

    // The patterns of the workload, the most pressing first. They have the same sinks and marks. None without
    // one.
    const std::vector<KnownTraffic>& known() const { return known_; }
    const DemandClasses& possible() const { return possible_; }

    const Senders& toward(const Destination& to) const { return possible_.senders[to.senders]; }
    // The hosts whose traffic to each other the search for routes balances: all that are behind no
    // bottleneck.
    const Senders& leading() const { return possible_.senders[possible_.rest]; }

private:
    DemandClasses possible_;
    std::vector<KnownTraffic> known_;
};

}  // namespace ibweave
