#include "analysis/permutations.h"

#include <algorithm>

#include "fabric/parallel.h"
#include "fabric/shuffler.h"

namespace ibweave::analysis {
namespace {

constexpr unsigned kPairings = 200, kShiftsSampled = 500;

struct Sharing {
    double bandwidth = 0;
    unsigned worst = 1;
};

class PermutationMeter {
public:
    PermutationMeter(const Fabric& fabric, const ForwardingTables& tables)
        : fabric_(fabric), tables_(tables) {
        std::vector<EndpointId> ids = fabric.hosts();
        std::erase_if(ids, [&](EndpointId id) { return fabric.endpoints()[id].lid_count == 0; });
        std::stable_sort(ids.begin(), ids.end(), [&](EndpointId a, EndpointId b) {
            return fabric.endpoint_node(a).description < fabric.endpoint_node(b).description;
        });
        for (const EndpointId id : ids) hosts_.push_back(fabric.endpoints()[id]);
        for (const Channel& channel : fabric.channels()) next_.push_back(channel.to);
    }

    std::size_t host_count() const { return hosts_.size(); }

    // senders[i] sends to host i, in order of name.
    Sharing measure(const std::vector<unsigned>& senders) const {
        std::vector<ChannelId> hops;
        std::vector<std::size_t> ends;  // in `hops`, of each flow that arrives
        for (std::size_t to = 0; to < hosts_.size(); ++to) {
            if (append_route(hosts_[senders[to]].at, hosts_[to], hops)) ends.push_back(hops.size());
        }
        std::vector<std::uint16_t> flows(next_.size());
        for (const ChannelId hop : hops) ++flows[hop];
        Sharing sharing;
        std::size_t hop = 0;
        for (const std::size_t end : ends) {
            unsigned busiest = 1;
            for (; hop < end; ++hop) busiest = std::max<unsigned>(busiest, flows[hops[hop]]);
            sharing.bandwidth += 1.0 / busiest;
            sharing.worst = std::max(sharing.worst, busiest);
        }
        sharing.bandwidth /= hosts_.size();
        return sharing;
    }

private:
    bool append_route(SwitchId at, const Endpoint& to, std::vector<ChannelId>& hops) const {
        const std::size_t start = hops.size();
        while (at != kNone && hops.size() - start + 2 <= kMaxHops) {
            const Port port = tables_.port(at, to.lid);
            if (at == to.at && port == to.switch_port) return true;
            if (raw(port) > fabric_.switches()[at].port_count) break;
            hops.push_back(fabric_.channel_id(at, port));
            at = next_[hops.back()];
        }
        hops.resize(start);
        return false;
    }

    const Fabric& fabric_;
    const ForwardingTables& tables_;
    std::vector<Endpoint> hosts_;
    std::vector<SwitchId> next_;
};

// With an odd count, one host is left to talk to itself.
std::vector<unsigned> random_pairing(std::size_t count, std::uint64_t seed) {
    const std::vector<unsigned> order = Shuffler(seed).permutation(count);
    std::vector<unsigned> partners(count);
    for (std::size_t i = 0; i < count; ++i) partners[order[i]] = order[std::min(i ^ 1, count - 1)];
    return partners;
}

std::vector<unsigned> shifted_by(std::size_t count, std::size_t distance) {
    std::vector<unsigned> senders(count);
    for (std::size_t from = 0; from < count; ++from) senders[(from + distance) % count] = from;
    return senders;
}

Sharing mean_sharing(const PermutationMeter& meter, std::size_t count, unsigned threads,
                     const std::function<std::vector<unsigned>(std::size_t)>& permutation) {
    std::vector<Sharing> each(count);
    parallel_for(count, threads, [&](std::size_t i, unsigned) { each[i] = meter.measure(permutation(i)); });
    Sharing all;
    for (const Sharing& one : each) all = {all.bandwidth + one.bandwidth, std::max(all.worst, one.worst)};
    return {all.bandwidth / count, all.worst};
}

}  // namespace

void measure_permutations(const Fabric& fabric, const ForwardingTables& tables, unsigned threads,
                          Metrics& metrics) {
    const PermutationMeter meter(fabric, tables);
    const std::size_t hosts = meter.host_count();
    if (hosts < 2) return;
    metrics.bisection_bandwidth = mean_sharing(meter, kPairings, threads, [&](std::size_t i) {
                                      return random_pairing(hosts, i);
                                  }).bandwidth;
    // Odd, so that the distances sampled do not keep step with the leaves.
    const std::size_t stride = hosts / kShiftsSampled | 1;
    const Sharing shifts = mean_sharing(meter, (hosts - 2) / stride + 1, threads,
                                        [&](std::size_t i) { return shifted_by(hosts, 1 + i * stride); });
    metrics.shift_bandwidth = shifts.bandwidth;
    metrics.shift_worst = shifts.worst;
}

}  // namespace ibweave::analysis
