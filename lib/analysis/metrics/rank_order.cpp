#include "analysis/metrics/rank_order.h"

#include <algorithm>
#include <map>

#include "analysis/metrics/job_bandwidth.h"
#include "analysis/metrics/trunk_graph.h"
#include "analysis/verify/path.h"
#include "base/shuffler.h"

namespace ibweave {
namespace {

using ServerRing = std::vector<const Server*>;

// From each switch on to the nearest that is left, by the servers' first adapters.
ServerRing by_nearness(const Fabric& fabric, const Job& job) {
    std::map<SwitchId, ServerRing> left;
    for (const Server& server : job.servers)
        left[fabric.endpoints()[*std::min_element(server.adapters.begin(), server.adapters.end())].at]
            .push_back(&server);
    const analysis::TrunkGraph graph(fabric, std::vector<double>(fabric.channels().size(), 1));
    analysis::Search<unsigned> search;
    ServerRing ring;
    for (auto next = left.begin(); !left.empty();) {
        ring.insert(ring.end(), next->second.begin(), next->second.end());
        graph.nearest_from({&next->first, 1}, search);
        left.erase(next);
        next = std::min_element(left.begin(), left.end(), [&](const auto& a, const auto& b) {
            return search.distances[a.first] < search.distances[b.first];
        });
    }
    return ring;
}

class RingSearch {
public:
    RingSearch(const Fabric& fabric, const ForwardingTables& tables, std::span<const double> others,
               ServerRing ring)
        : fabric_(fabric), tables_(tables), loads_(others.begin(), others.end()), ring_(std::move(ring)) {
        for (std::size_t i = 0; i < ring_.size(); ++i) link(i, i + 1, 1);
    }

    // Cuts the ring in three places, and exchanges two of the pieces where that costs no more.
    void run() {
        constexpr std::size_t kFlowsForEachServer = 20'000, kMostFlows = 8'000'000;
        const std::size_t size = ring_.size(), most = std::min(kMostFlows, kFlowsForEachServer * size);
        Shuffler random(1);
        for (std::size_t tries = 0; size > 2 && overload_ > kNoCost && flows_ + tries < most; ++tries) {
            // A piece of one or a few servers changes which of a switch's hosts face the next switch.
            std::array<std::size_t, 3> cuts{random.below(size), random.below(size), 0};
            cuts[2] = random.below(2) == 0 ? random.below(size) : (cuts[0] + 1 + random.below(3)) % size;
            std::ranges::sort(cuts);
            const auto [a, b, c] = cuts;
            if (a == b || b == c) continue;
            const double before = cost();
            relink(cuts, 1);
            if (cost() > before + kNoCost) {
                relink(cuts, -1);
            } else {
                const auto after = [&](std::size_t cut) {
                    return ring_.begin() + static_cast<long>(cut + 1);
                };
                std::rotate(after(a), after(b), after(c));
            }
        }
    }

    const ServerRing& ring() const { return ring_; }
    // Short routes settle ties.
    double cost() const { return overload_ + kHopCost * hops_; }

private:
    static constexpr double kNoCost = 1e-7, kHopCost = 1e-3;

    void relink(const std::array<std::size_t, 3>& cuts, double sign) {
        for (std::size_t i = 0; i < cuts.size(); ++i) {
            link(cuts[i], cuts[i] + 1, -sign);
            link(cuts[i], cuts[(i + 1) % cuts.size()] + 1, sign);
        }
    }

    void link(std::size_t sender, std::size_t receiver, double sign) {
        const std::vector<EndpointId>&from = ring_[sender]->adapters,
              &to = ring_[receiver % ring_.size()]->adapters;
        for (std::size_t rail = 0; rail < std::min(from.size(), to.size()); ++rail, ++flows_) {
            if (from[rail] == kNone || to[rail] == kNone) continue;
            const double gbps = std::min(line_gbps(fabric_, from[rail]), line_gbps(fabric_, to[rail]));
            const PacketPath path =
                follow_path(fabric_, tables_, from[rail], fabric_.endpoints()[to[rail]].lid);
            if (path.end != PathEnd::Arrives) {
                overload_ += sign * static_cast<double>(ring_.size());
                continue;
            }
            for (const ChannelId channel : path.channels) {
                if (!fabric_.channels()[channel].joins_switches()) continue;
                overload_ -= overload_of(channel);
                loads_[channel] += sign * gbps;
                overload_ += overload_of(channel);
                hops_ += sign;
            }
        }
    }

    double overload_of(ChannelId channel) const {
        const double excess = std::max(0.0, loads_[channel] / fabric_.cable_of(channel).rate.gbps() - 1);
        return excess * excess;
    }

    const Fabric& fabric_;
    const ForwardingTables& tables_;
    std::vector<double> loads_;
    ServerRing ring_;
    double overload_ = 0;  // beyond what the others cause alone
    double hops_ = 0;
    std::size_t flows_ = 0;
};

}  // namespace

Job in_rank_order(const Fabric& fabric, TablesView tables, const Job& job, std::span<const double> others) {
    RingSearch search(fabric, tables.unicast, others, by_nearness(fabric, job));
    // Adaptive routing parts the flows by itself.
    if (tables.groups == nullptr) search.run();
    Job ordered{job.name, {}};
    for (const Server* server : search.ring()) ordered.servers.push_back(*server);
    return ordered;
}

RankOrder best_rank_order(const Fabric& fabric, TablesView tables, Workload workload, std::size_t job) {
    const auto rings_with = [&](Job order) {
        workload.jobs[job] = std::move(order);
        return measure_service(fabric, tables, workload, JobPattern::Ring);
    };
    const Job given = workload.jobs[job];
    const double as_given = rings_with(given).jobs[job].bandwidth;
    const Job ordered = in_rank_order(fabric, tables, given, rings_with({}).loads);
    const double bandwidth = rings_with(ordered).jobs[job].bandwidth;
    return bandwidth >= as_given ? RankOrder{ordered, bandwidth} : RankOrder{given, as_given};
}

}  // namespace ibweave
