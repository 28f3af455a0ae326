#pragma once

#include "sim/packet_pool.h"
#include "sim/send_queues.h"

namespace ibweave::sim {

// A large fabric's state does not fit in the cache, and each event follows a chain of five or so pointers.
// This follows the chains of all the events of a tick side by side, so that their misses overlap.
// It only reads, so it cannot change a result.
class Prefetcher {
public:
    static constexpr std::size_t kFewestWorthIt = 6;  // packets that finish in one tick

    Prefetcher(const ForwardingTables& routes, const Links& links, const PacketPool& packets,
               const SendQueues& queues)
        : routes_(routes), links_(links), packets_(packets), queues_(queues) {}

    void warm(const Events& events);

private:
    void fetch_vl(ChannelVlId id) const;
    void expect_departure(LinkId id, VlSet ready);
    void follow_arrivals();
    void follow_departures();

    const ForwardingTables& routes_;
    const Links& links_;
    const PacketPool& packets_;
    const SendQueues& queues_;
    std::vector<ChannelVlId> arrivals_;           // the FIFOs whose first packet is about to be routed
    std::vector<ChannelVlId> switch_departures_;  // the channel VLs that links are likely to send on next
    std::vector<ChannelVlId> host_departures_;
};

}  // namespace ibweave::sim
