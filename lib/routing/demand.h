// The traffic that routes are made for: a weight for each ordered pair of hosts, and what is known to run.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/switch_graph.h"
#include "routing/destination.h"
#include "routing/known_traffic.h"

namespace ibweave {

// Those who send to one destination. A switch's hosts share their routes, so their weights are summed.
// Weights are whole numbers, which keeps sums of load exact in any order.
struct Senders {
    std::vector<SwitchId> switches;  // those whose weight is above 0, ascending
    ListBy<SwitchId, std::uint32_t> weight;
    std::uint64_t total = 0;
    std::uint32_t heaviest = 0;

    // The weight of the average sender's switch, over the heaviest.
    double evenness() const;
};

class Demand {
public:
    // Each pair has weight 1. The workload may be null.
    explicit Demand(const SwitchGraph& graph, const Workload* workload = nullptr);

    // The patterns of the workload, the most pressing first. They have the same sinks and marks. None without
    // one.
    const std::vector<KnownTraffic>& known() const { return known_; }

    // Those who send to every destination.
    const Senders& toward_all() const { return all_hosts_; }

private:
    Senders all_hosts_;
    std::vector<KnownTraffic> known_;
};

}  // namespace ibweave
