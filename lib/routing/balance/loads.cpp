#include "routing/balance/loads.h"

#include <algorithm>

namespace ibweave {
namespace {

bool loads_alike(const Routes& routes, const Destination& a, const Destination& b) {
    const ConstTree first = routes.tree(a);
    const ConstTree second = routes.tree(b);
    const Demand& demand = routes.problem->demand;
    return a.at == b.at && &demand.toward(a) == &demand.toward(b) &&
           std::equal(first.begin(), first.begin() + a.at, second.begin()) &&
           std::equal(first.begin() + a.at + 1, first.end(), second.begin() + a.at + 1);
}

}  // namespace

void TreeFlow::trace(ConstTree tree, const Destination& to) {
    const Senders& senders = problem_->demand.toward(to);
    const SwitchGraph& graph = problem_->graph;
    for (const SwitchId at : carriers_) weight_behind_[at] = 0;
    for (const SwitchId at : late_carriers_) weight_behind_[at] = 0;
    carriers_.clear();
    late_carriers_.assign(1, to.at);
    // Until the sums are made, a weight is one too high, so that 0 can stand for "not met yet".
    weight_behind_[to.at] = 1;
    const auto take_in = [&](SwitchId at) {
        weight_behind_[at] = 1 + senders.weight[at];
        carriers_.push_back(at);
        return next_[at] = graph.target(graph.channel(at, tree[at]));
    };
    for (const SwitchId source : senders.switches) {
        if (tree[source] == kNoPort || weight_behind_[source] != 0) continue;
        SwitchId at = take_in(source);
        if (weight_behind_[at] != 0) continue;
        const std::size_t first = carriers_.size() - 1;
        while (weight_behind_[at] == 0) at = take_in(at);
        std::reverse(carriers_.begin() + first, carriers_.end());
    }
    for (auto at = carriers_.rbegin(); at != carriers_.rend(); ++at)
        weight_behind_[next_[*at]] += --weight_behind_[*at];
}

Loads loads_of(const Routes& routes, const HostClass& hosts) {
    constexpr std::size_t kBatch = 256;
    const Problem& problem = *routes.problem;
    std::vector<Loads> partial(problem.workers.count(), Loads(problem.graph.channel_count()));
    problem.workers.for_each((hosts.size() + kBatch - 1) / kBatch, [&](std::size_t batch, unsigned worker) {
        TreeFlow flow(problem);
        const std::size_t end = std::min(hosts.size(), (batch + 1) * kBatch);
        for (std::size_t i = batch * kBatch; i < end; ++i) {
            const ConstTree tree = routes.tree(hosts[i]);
            double share = hosts[i].share();
            for (; i + 1 < end && loads_alike(routes, hosts[i], hosts[i + 1]); ++i)
                share += hosts[i + 1].share();
            flow.trace(tree, hosts[i]);
            for (const SwitchId at : flow.carriers()) {
                partial[worker][problem.graph.channel(at, tree[at])] += share * flow.weight_behind(at);
            }
        }
    });
    for (std::size_t worker = 1; worker < partial.size(); ++worker) {
        std::transform(partial[0].begin(), partial[0].end(), partial[worker].begin(), partial[0].begin(),
                       std::plus());
    }
    return std::move(partial[0]);
}

}  // namespace ibweave
