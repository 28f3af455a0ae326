#include "routing/balance/bandwidth_sample.h"

#include <algorithm>

#include "fabric/shuffler.h"

namespace ibweave {

BisectionSample::BisectionSample(const Problem& problem, const HostClass& hosts) {
    const Fabric& fabric = problem.fabric();
    std::vector<const Destination*> first_lid_of(fabric.endpoints().size());
    for (const Destination& to : hosts) {
        if (to.offset == 0) first_lid_of[to.endpoint] = &to;
    }
    const std::vector<EndpointId>& all = fabric.hosts();
    Shuffler random(1);
    pairings_.resize(std::clamp<std::size_t>(problem.budget.sampled_flows / all.size(), 1,
                                             problem.budget.most_permutations));
    for (std::vector<Flow>& flows : pairings_) {
        const std::vector<unsigned> partner = random.permutation(all.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            const Destination* to = first_lid_of[all[i]];
            if (to == nullptr) continue;
            flows.push_back(
                {fabric.endpoints()[all[partner[i]]].at, to->at, to->sibling(random.below(to->lid_count))});
        }
    }
}

double BisectionSample::bandwidth(const Routes& routes) const {
    const SwitchGraph& graph = routes.graph();
    std::vector<float> scaled(graph.channel_count());
    std::vector<ChannelId> paths;  // one after the other, each ended by kNone
    double sum = 0;
    std::size_t count = 0;
    for (const std::vector<Flow>& flows : pairings_) {
        paths.clear();
        for (const Flow& flow : flows) {
            const ConstTree tree = routes.tables.toward(flow.lid);
            for (SwitchId at = flow.from; at != flow.to && tree[at] != kNoPort;
                 at = graph.target(paths.back())) {
                paths.push_back(graph.channel(at, tree[at]));
                scaled[paths.back()] += routes.problem->model.rate_factor(paths.back());
            }
            paths.push_back(kNone);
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
