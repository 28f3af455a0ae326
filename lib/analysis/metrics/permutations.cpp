#include "analysis/metrics/permutations.h"

#include <algorithm>
#include <cmath>

#include "analysis/verify/spreader.h"
#include "base/median.h"
#include "base/parallel.h"
#include "base/shuffler.h"
#include "fabric/names.h"

namespace ibweave::analysis {
namespace {

constexpr unsigned kPairings = 200, kShiftsSampled = 500;

struct Sharing {
    double bandwidth = 0;
    unsigned worst = 1;
};

struct FlowHop {
    unsigned flow;
    ChannelId channel;
};

class PermutationMeter {
public:
    PermutationMeter(const Fabric& fabric, TablesView tables) : fabric_(fabric), tables_(tables) {
        std::vector<EndpointId> ids = fabric.hosts();
        std::erase_if(ids, [&](EndpointId id) { return fabric.endpoints()[id].lid_count == 0; });
        std::stable_sort(ids.begin(), ids.end(), [&](EndpointId a, EndpointId b) {
            return in_name_order(fabric.endpoint_node(a).description, fabric.endpoint_node(b).description);
        });
        for (const EndpointId id : ids) hosts_.push_back(fabric.endpoints()[id]);
        const double line_rate = median_rate();
        for (const Channel& channel : fabric.channels()) {
            next_.push_back(channel.to);
            rates_.push_back(
                channel.cable == kNone ? 0 : fabric.plan().cables[channel.cable].rate.gbps() / line_rate);
        }
    }

    std::size_t host_count() const { return hosts_.size(); }

    // senders[i] sends to host i, in order of name.
    Sharing measure(const std::vector<unsigned>& senders, std::vector<FlowHop>& hops) const {
        Sharing sharing;
        const std::vector<double> shares = tables_.groups != nullptr
                                               ? spread_shares(senders, sharing.worst)
                                               : static_shares(senders, hops, sharing.worst);
        for (std::size_t flow = 0; flow < hosts_.size(); ++flow) {
            sharing.bandwidth += std::min({shares[flow], rates_[fabric_.channel_to(hosts_[flow])],
                                           rates_[fabric_.channel_to(hosts_[senders[flow]])]});
        }
        sharing.bandwidth /= hosts_.size();
        return sharing;
    }

    // Spreading a flow costs far more than walking it, and leaves far less to chance.
    std::size_t affordable(std::size_t permutations) const {
        constexpr std::size_t kFewest = 4, kMostSteps = 30'000'000;
        if (tables_.groups == nullptr) return permutations;
        Spreader spreader(fabric_, tables_);
        const Spreader::Inflow farthest{hosts_.front().at, 1};
        spreader.spread(hosts_.back().lid, {&farthest, 1});
        return std::min(permutations,
                        std::max(kFewest, kMostSteps / hosts_.size() / (2 * spreader.carried().size() + 1)));
    }

private:
    std::vector<double> spread_shares(const std::vector<unsigned>& senders, unsigned& worst) const {
        Spreader spreader(fabric_, tables_);
        std::vector<double> flows(next_.size()), shares(hosts_.size());
        const auto for_each_hop = [&](const auto& visit) {
            for (std::size_t flow = 0; flow < hosts_.size(); ++flow) {
                const Spreader::Inflow whole{hosts_[senders[flow]].at, 1};
                if (!spreader.spread(hosts_[flow].lid, {&whole, 1})) continue;
                shares[flow] = 1;
                for (const Spreader::Carried& hop : spreader.carried()) {
                    if (next_[hop.channel] != kNone) visit(flow, hop);
                }
            }
        };
        for_each_hop([&](std::size_t, const Spreader::Carried& hop) { flows[hop.channel] += hop.amount; });
        for_each_hop([&](std::size_t flow, const Spreader::Carried& hop) {
            shares[flow] = std::min(shares[flow], rates_[hop.channel] / flows[hop.channel]);
        });
        constexpr double kRounding = 1e-6;
        worst = std::max<unsigned>(worst, std::ceil(std::ranges::max(flows) - kRounding));
        return shares;
    }

    std::vector<double> static_shares(const std::vector<unsigned>& senders, std::vector<FlowHop>& hops,
                                      unsigned& worst) const {
        std::vector<double> shares = walk(senders, hops);
        std::vector<std::uint16_t> flows(next_.size());
        for (const FlowHop& hop : hops) flows[hop.channel] += shares[hop.flow] != 0;
        for (const FlowHop& hop : hops) {
            if (shares[hop.flow] == 0) continue;
            shares[hop.flow] = std::min(shares[hop.flow], rates_[hop.channel] / flows[hop.channel]);
            worst = std::max<unsigned>(worst, flows[hop.channel]);
        }
        return shares;
    }

    // Of the hosts' cables. One slow or fast host does not move it.
    double median_rate() const {
        std::vector<double> rates;
        rates.reserve(hosts_.size());
        for (const Endpoint& host : hosts_)
            rates.push_back(fabric_.cable_of(fabric_.channel_to(host)).rate.gbps());
        return rates.empty() ? 1 : median(std::move(rates));
    }

    // Returns 1 for each flow that arrives. All flows take each step together, so that their lookups in the
    // tables, which miss the cache, overlap.
    std::vector<double> walk(const std::vector<unsigned>& senders, std::vector<FlowHop>& hops) const {
        struct Underway {
            unsigned flow;
            SwitchId at;
        };
        std::vector<Underway> underway(hosts_.size());
        for (unsigned flow = 0; flow < hosts_.size(); ++flow)
            underway[flow] = {flow, hosts_[senders[flow]].at};
        std::vector<Port> ports(hosts_.size());
        std::vector<double> arrived(hosts_.size());
        hops.clear();
        for (unsigned cables = 2; cables <= kMaxHops && !underway.empty(); ++cables) {
            std::ranges::transform(underway, ports.begin(), [&](Underway one) {
                return tables_.unicast.port(one.at, hosts_[one.flow].lid);
            });
            std::size_t kept = 0;
            for (std::size_t i = 0; i < underway.size(); ++i) {
                const auto [flow, at] = underway[i];
                if (raw(ports[i]) > fabric_.switches()[at].port_count) continue;
                const ChannelId channel = fabric_.channel_id(at, ports[i]);
                if (next_[channel] == kNone) {
                    arrived[flow] = at == hosts_[flow].at && ports[i] == hosts_[flow].switch_port;
                    continue;
                }
                hops.push_back({flow, channel});
                underway[kept++] = {flow, next_[channel]};
            }
            underway.resize(kept);
        }
        return arrived;
    }

    const Fabric& fabric_;
    TablesView tables_;
    std::vector<Endpoint> hosts_;
    std::vector<SwitchId> next_;
    std::vector<double> rates_;  // by channel, as a share of line rate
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
    std::vector<std::vector<FlowHop>> hops(worker_count(threads));
    parallel_for(count, threads, [&](std::size_t i, unsigned worker) {
        each[i] = meter.measure(permutation(i), hops[worker]);
    });
    Sharing all;
    for (const Sharing& one : each) all = {all.bandwidth + one.bandwidth, std::max(all.worst, one.worst)};
    return {all.bandwidth / count, all.worst};
}

}  // namespace

void measure_permutations(const Fabric& fabric, TablesView tables, unsigned threads, Metrics& metrics) {
    const PermutationMeter meter(fabric, tables);
    const std::size_t hosts = meter.host_count();
    if (hosts < 2) return;
    metrics.bisection_bandwidth =
        mean_sharing(meter, meter.affordable(kPairings), threads, [&](std::size_t i) {
            return random_pairing(hosts, i);
        }).bandwidth;
    // Odd, so that the distances sampled do not keep step with the leaves.
    const std::size_t stride = hosts / meter.affordable(kShiftsSampled) | 1;
    const Sharing shifts = mean_sharing(meter, (hosts - 2) / stride + 1, threads,
                                        [&](std::size_t i) { return shifted_by(hosts, 1 + i * stride); });
    metrics.shift_bandwidth = shifts.bandwidth;
    metrics.shift_worst = shifts.worst;
}

}  // namespace ibweave::analysis
