#include "analysis/metrics/traffic_bound.h"

#include <algorithm>
#include <numeric>

#include "analysis/metrics/link_speeds.h"
#include "base/dealing.h"

namespace ibweave::analysis {
TrafficBound::TrafficBound(const Fabric& fabric)
    : fabric_(fabric), gbps_(link_gbps(fabric)), graph_(fabric, gbps_), hops_to_(fabric.switches().size()) {
    std::vector<unsigned> own(fabric.switches().size());
    std::iota(own.begin(), own.end(), 0);
    partitions_.push_back({own, {}});
    add_pods();
    for (Partition& partition : partitions_) partition.cables.resize(own.size());
}

// A pod is what hangs together below some distance from the hosts.
void TrafficBound::add_pods() {
    constexpr unsigned kMostLevels = 3;
    Search<unsigned> from_hosts;
    graph_.nearest_from(graph_.hosted(), from_hosts);
    const unsigned top = from_hosts.order.empty() ? 0 : from_hosts.distances[from_hosts.order.back()];
    for (unsigned level = 1; level < top && level <= kMostLevels; ++level) {
        std::vector<unsigned> part = partitions_.front().part;
        std::vector<bool> is_placed(part.size());
        for (const SwitchId first : graph_.hosted()) {
            for (std::vector<SwitchId> open{first}; !open.empty();) {
                const SwitchId at = open.back();
                open.pop_back();
                if (is_placed[at] || from_hosts.distances[at] > level) continue;
                is_placed[at] = true;
                part[at] = first;
                for (unsigned id = graph_.first(at); id < graph_.first(at + 1); ++id)
                    open.push_back(graph_.trunks()[id].to);
            }
        }
        partitions_.push_back({std::move(part), {}});
    }
}

void TrafficBound::add(SwitchId from, SwitchId to, double gbps, bool is_one_flow) {
    if (fabric_.switches()[from].component != fabric_.switches()[to].component) return;
    for (Partition& partition : partitions_) {
        const unsigned left = partition.part[from], entered = partition.part[to];
        if (left == entered) continue;
        for (Crossing* crossing : {&partition.cables[left][0], &partition.cables[entered][1]}) {
            crossing->gbps += gbps;
            if (is_one_flow)
                crossing->lightest_flow =
                    crossing->flows++ == 0 ? gbps : std::min(crossing->lightest_flow, gbps);
        }
    }
    if (hops_to_[to].empty()) {
        Search<unsigned> search;
        graph_.nearest_from({&to, 1}, search);
        for (const unsigned hops : search.distances)
            hops_to_[to].push_back(std::min<unsigned>(hops, UINT8_MAX));
    }
    travel_ += gbps * hops_to_[to][from];
}

double TrafficBound::least_peak_across(const Partition& partition) const {
    std::vector<CableCounts> cables(partition.part.size());
    for (ChannelId id{0}; id < gbps_.size(); ++id) {
        const Channel& channel = fabric_.channels()[id];
        if (channel.joins_switches() && partition.part[channel.from] != partition.part[channel.to])
            ++cables[partition.part[channel.from]][gbps_[id]];
    }
    double peak = 0;
    for (std::size_t part = 0; part < cables.size(); ++part) {
        for (const Crossing& crossing : partition.cables[part]) {
            if (crossing.gbps == 0) continue;
            peak = std::max({peak, crossing.gbps / total_capacity(cables[part]),
                             crossing.lightest_flow * level_when_dealt(crossing.flows, cables[part])});
        }
    }
    return peak;
}

double TrafficBound::least_peak() const {
    double capacity = 0;
    for (const Trunk& trunk : graph_.trunks()) capacity += trunk.capacity;
    double peak = travel_ > 0 ? travel_ / capacity : 0;
    for (const Partition& partition : partitions_) peak = std::max(peak, least_peak_across(partition));
    return peak;
}

}  // namespace ibweave::analysis
