#include "analysis/metrics/trunk_graph.h"

#include <limits>
#include <map>
#include <queue>

#include "analysis/verify/route_tree.h"

namespace ibweave::analysis {

TrunkGraph::TrunkGraph(const Fabric& fabric, std::span<const double> capacities,
                       std::span<const unsigned> hosts)
    : hosts_(hosts.empty() ? addressed_hosts(fabric) : std::vector(hosts.begin(), hosts.end())) {
    for (SwitchId at{0}; at < hosts_.size(); ++at) {
        std::map<SwitchId, double> toward;
        for (const Channel& channel : fabric.ports(at)) {
            if (!channel.joins_switches() || channel.to == at) continue;
            toward[channel.to] += capacities[fabric.channel_id(at, channel.port)];
        }
        for (const auto& [to, capacity] : toward) {
            trunks_.push_back({at, to, capacity});
            targets_.push_back(to);
        }
        first_.push_back(trunks_.size());
        if (hosts_[at] > 0) hosted_.push_back(at);
    }
}

void TrunkGraph::nearest_from(std::span<const SwitchId> roots, Search<unsigned>& search) const {
    search.distances.assign(hosts_.size(), kNone);
    search.order.assign(roots.begin(), roots.end());
    for (const SwitchId root : roots) search.distances[root] = 0;
    for (std::size_t head = 0; head < search.order.size() && search.order.size() < hosts_.size(); ++head) {
        const SwitchId at = search.order[head];
        for (const SwitchId to : std::span(targets_).subspan(first_[at], first_[at + 1] - first_[at])) {
            if (search.distances[to] != kNone) continue;
            search.distances[to] = search.distances[at] + 1;
            search.order.push_back(to);
        }
    }
}

void TrunkGraph::cheapest_from(SwitchId root, std::span<const double> lengths, Search<double>& search) const {
    search.distances.assign(hosts_.size(), std::numeric_limits<double>::max());
    search.via.resize(hosts_.size());
    search.order.clear();
    using Offer = std::pair<double, SwitchId>;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
    search.distances[root] = 0;
    for (offers.emplace(0, root); !offers.empty();) {
        const auto [distance, at] = offers.top();
        offers.pop();
        if (distance > search.distances[at]) continue;
        search.order.push_back(at);
        for (unsigned trunk = first_[at]; trunk < first_[at + 1]; ++trunk) {
            const SwitchId to = targets_[trunk];
            if (distance + lengths[trunk] >= search.distances[to]) continue;
            search.distances[to] = distance + lengths[trunk];
            search.via[to] = trunk;
            offers.emplace(search.distances[to], to);
        }
    }
}

}  // namespace ibweave::analysis
