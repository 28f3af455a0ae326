#pragma once

#include "sim/hosts/adapters.h"
#include "sim/switches/switches.h"

namespace ibweave::sim {

// A large fabric's state does not fit in the cache, and each event follows a chain of five or so pointers.
// This follows the chains of all the events of a tick side by side, so that their misses overlap.
// It only reads, so it cannot change a result.
class Prefetcher {
public:
    static constexpr std::size_t kFewestWorthIt = 6;  // packets that finish in one tick

    Prefetcher(const NetworkState& state, Switches& switches, const Adapters& adapters)
        : state_(state), links_(state.links), switches_(switches), adapters_(adapters) {}

    void warm(const Events& events);

private:
    void expect_departure(LinkId id, VlSet ready);

    const NetworkState& state_;
    const Links& links_;
    Switches& switches_;
    const Adapters& adapters_;
    Outlook outlook_;
    std::vector<ChannelVlId> host_departures_;
};

}  // namespace ibweave::sim
