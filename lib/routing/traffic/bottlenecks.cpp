#include "routing/traffic/bottlenecks.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace ibweave {
namespace {

template <class Visit>
void for_each_channel_of_owners(Placement& placement, const Visit& visit) {
    const Routes& routes = placement.routes();
    // By switch: the last inflow that has passed, so that routes which merge are walked once.
    std::vector<const Inflow*> passed(routes.graph().size());
    for (const Sink& sink : placement.traffic().sinks()) {
        for (const Inflow& inflow : sink.inflows) {
            placement.count_work(2 * std::size_t{inflow.sender_count});
            for (const Sender& sender : placement.traffic().senders(inflow)) {
                walk_route(routes.graph(), routes.tree(sink.to), sender.at, sink.to.at,
                           [&](SwitchId at, ChannelId channel) {
                               visit(inflow.owner, channel);
                               return std::exchange(passed[at], &inflow) != &inflow;
                           });
            }
        }
    }
}

}  // namespace

std::vector<double> busiest_by_owner(Placement& placement) {
    std::vector<double> busiest(placement.traffic().offered().size(), 1);
    for_each_channel_of_owners(placement, [&](std::uint32_t owner, ChannelId channel) {
        if (placement.load(channel) > kJustFull)
            busiest[owner] = std::max(busiest[owner], placement.load(channel));
    });
    return busiest;
}

std::vector<bool> bottlenecks(Placement& placement, const std::vector<double>& busiest) {
    std::vector<bool> marked(placement.routes().graph().channel_count());
    for_each_channel_of_owners(placement, [&](std::uint32_t owner, ChannelId channel) {
        if (busiest[owner] > kJustFull && placement.load(channel) >= busiest[owner]) marked[channel] = true;
    });
    return marked;
}

double mean_slowdown(const KnownTraffic& traffic, const std::vector<double>& busiest) {
    const std::vector<double>& offered = traffic.offered();
    return std::inner_product(offered.begin(), offered.end(), busiest.begin(), 1.0) /
           std::accumulate(offered.begin(), offered.end(), 1.0);
}

}  // namespace ibweave
