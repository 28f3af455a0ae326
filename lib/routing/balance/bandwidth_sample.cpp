#include "routing/balance/bandwidth_sample.h"

#include <algorithm>

#include "fabric/shuffler.h"

namespace ibweave {
namespace {

// By endpoint; null for one that is not among `hosts`.
std::vector<const Destination*> first_lids(const Fabric& fabric, const HostClass& hosts) {
    std::vector<const Destination*> first(fabric.endpoints().size());
    for (const Destination& to : hosts) {
        if (to.offset == 0) first[to.endpoint] = &to;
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
            if (to == nullptr) continue;
            flows.push_back(
                {fabric.endpoints()[all[partner[i]]].at, to->at, to->sibling(random.below(to->lid_count))});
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
    sample.permutations_.resize(problem.budget.sampled_shifts);
    for (std::size_t shift = 0; shift < sample.permutations_.size(); ++shift) {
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

double BandwidthSample::bandwidth(const Routes& routes) const {
    const SwitchGraph& graph = routes.graph();
    std::vector<float> scaled(graph.channel_count());
    std::vector<ChannelId> paths;  // one after the other, each ended by kNone
    double sum = 0;
    std::size_t count = 0;
    for (const std::vector<Flow>& flows : permutations_) {
        paths.clear();
        for (const Flow& flow : flows) {
            const ConstTree tree = routes.tables.toward(flow.lid);
            for (SwitchId at = flow.from; at != flow.to && tree[at] != kNoPort;
                 at = graph.target(paths.back())) {
                paths.push_back(graph.channel(at, tree[at]));
                scaled[paths.back()] += routes.problem->model.rate_factor(paths.back());
            }
            paths.emplace_back(kNone);
        }
        float worst = 1;
        for (const ChannelId channel : paths) {
            if (channel == kNone) sum += 1 / worst;
            worst = channel == kNone ? 1 : std::max(worst, scaled[channel]);
        }
        count += flows.size();
        std::fill(scaled.begin(), scaled.end(), 0);
    }
    return sum / count;
}

}  // namespace ibweave
