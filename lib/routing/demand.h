// The traffic that routes are balanced for: a weight for each ordered pair of hosts.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/switch_graph.h"
#include "routing/destination.h"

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
    // Each pair has weight 1.
    static Demand uniform(const SwitchGraph& graph);

    // Destinations that have the same senders get the same object.
    const Senders& toward(const Destination&) const { return all_hosts_; }
    // Those who send to every destination: what bounds and typical loads are reckoned from.
    const Senders& toward_all() const { return all_hosts_; }

private:
    Senders all_hosts_;
};

}  // namespace ibweave
