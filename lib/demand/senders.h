#pragma once

#include <cstdint>
#include <vector>

#include "fabric/ids.h"

namespace ibweave {

// Those who send to one destination. A switch's hosts share their routes, so their weights are summed.
// Weights are whole numbers, which keeps sums of load exact in any order.
struct Senders {
    explicit Senders(ListBy<SwitchId, std::uint32_t> by_switch);

    // The weight of the average sender's switch, over the heaviest.
    double evenness() const;

    ListBy<SwitchId, std::uint32_t> weight;
    std::vector<SwitchId> switches;  // those whose weight is above 0, ascending
    std::uint64_t total = 0;
    std::uint32_t heaviest = 0;
};

// In DemandClasses::senders.
using SendersId = std::uint32_t;
inline constexpr SendersId kAllHosts = 0, kNobody = 1;

}  // namespace ibweave
