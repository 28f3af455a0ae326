#include "routing/balance/bandwidth_sample.h"

#include <algorithm>

#include "base/shuffler.h"

namespace ibweave {
namespace {

// By endpoint; null for one that is not among `hosts`.
std::vector<const Destination*> first_lids(const Fabric& fabric, const HostClass& hosts) {
    std::vector<const Destination*> first(fabric.endpoints().size());
    for (const Destination& to : hosts) {
        if (to.offset == 0 && to.senders != kNobody) first[to.endpoint] = &to;
    }
    return first;
}

}  // namespace

BandwidthSample BandwidthSample::of_bisections(const Problem& problem, const HostClass& hosts) {
    const Fabric& fabric = problem.fabric();
    const std::vector<const Destination*> first_lid_of = first_lids(fabric, hosts);
    const std::vector<EndpointId>& all = fabric.hosts();
    Shuffler random(1);
    BandwidthSample sample;
    sample.permutations_.resize(
        std::clamp<std::size_t>(problem.budget.sampled_flows / all.size(), 1, problem.budget.most_pairings));
    for (std::vector<Flow>& flows : sample.permutations_) {
        const std::vector<unsigned> partner = random.permutation(all.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            const Destination* to = first_lid_of[all[i]];
            const SwitchId from = fabric.endpoints()[all[partner[i]]].at;
            if (to == nullptr || problem.demand.toward(*to).weight[from] == 0) continue;
            flows.push_back({from, to->at, to->sibling(random.below(to->lid_count))});
        }
    }
    return sample;
}

BandwidthSample BandwidthSample::of_shifts(const Problem& problem, const HostClass& hosts,
                                           std::vector<EndpointId> order) {
    const Fabric& fabric = problem.fabric();
    const std::vector<const Destination*> first_lid_of = first_lids(fabric, hosts);
    std::erase_if(order, [&](EndpointId id) { return id == kNone || first_lid_of[id] == nullptr; });
    Shuffler random(1);
    BandwidthSample sample;
    sample.permutations_.resize(
        std::clamp<std::size_t>(problem.budget.sampled_flows / std::max<std::size_t>(order.size(), 1), 1,
                                problem.budget.most_shifts));
    for (std::size_t shift = 0; shift < sample.permutations_.size() && !order.empty(); ++shift) {
        // One from each equal stretch of the distances, at random so as not to keep step with the leaves.
        const std::size_t distance =
            (shift * order.size() + random.below(order.size())) / sample.permutations_.size();
        for (std::size_t i = 0; i < order.size(); ++i) {
            const Destination& to = *first_lid_of[order[(i + distance) % order.size()]];
            sample.permutations_[shift].push_back({fabric.endpoints()[order[i]].at, to.at, to.lid});
        }
    }
    return sample;
}

// All flows take each step together, so that their lookups in the tables, which miss the cache, overlap.
double BandwidthSample::total_bandwidth(const Routes& routes, const std::vector<Flow>& flows) {
    const SwitchGraph& graph = routes.graph();
    struct Hop {
        std::uint32_t flow;
        ChannelId channel;
    };
    std::vector<Hop> hops;
    hops.reserve(4 * flows.size());
    const auto leave = [&](std::uint32_t flow, SwitchId at) {
        if (at == flows[flow].to) return;
        const Port port = routes.tables.toward(flows[flow].lid)[at];
        if (port != kNoPort) hops.push_back({flow, graph.channel(at, port)});
    };
    for (std::uint32_t flow = 0; flow < flows.size(); ++flow) leave(flow, flows[flow].from);
    for (std::size_t next = 0; next < hops.size(); ++next)
        leave(hops[next].flow, graph.target(hops[next].channel));

    std::vector<float> scaled(graph.channel_count());
    for (const Hop& hop : hops) scaled[hop.channel] += routes.problem->model.rate_factor(hop.channel);
    std::vector<float> worst(flows.size(), 1);
    for (const Hop& hop : hops) worst[hop.flow] = std::max(worst[hop.flow], scaled[hop.channel]);
    double total = 0;
    for (const float sharing : worst) total += 1 / sharing;
    return total;
}

double BandwidthSample::bandwidth(const Routes& routes) const {
    std::vector<double> totals(permutations_.size());
    routes.problem->workers.for_each(totals.size(), [&](std::size_t i, unsigned) {
        totals[i] = total_bandwidth(routes, permutations_[i]);
    });
    double total = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < totals.size(); ++i) {
        total += totals[i];
        count += permutations_[i].size();
    }
    return count > 0 ? total / count : 1;
}

}  // namespace ibweave
