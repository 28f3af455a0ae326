#include "routing/balance/loads.h"

#include <algorithm>

#include "fabric/parallel.h"

namespace ibweave {
namespace {

bool has_same_routes(const Routes& routes, const Destination& a, const Destination& b) {
    const ConstTree first = routes.tree(a);
    const ConstTree second = routes.tree(b);
    return a.at == b.at && std::equal(first.begin(), first.begin() + a.at, second.begin()) &&
           std::equal(first.begin() + a.at + 1, first.end(), second.begin() + a.at + 1);
}

}  // namespace

void TreeFlow::trace(ConstTree tree, SwitchId destination) {
    const SwitchGraph& graph = problem_->graph;
    for (const SwitchId at : carriers_) hosts_behind_[at] = 0;
    for (const SwitchId at : late_carriers_) hosts_behind_[at] = 0;
    carriers_.clear();
    late_carriers_.assign(1, destination);
    // Until the sums are made, a count is one too high, so that 0 can stand for "not met yet".
    hosts_behind_[destination] = 1;
    const auto take_in = [&](SwitchId at) {
        hosts_behind_[at] = 1 + graph.hosts(at);
        carriers_.push_back(at);
        return next_[at] = graph.target(graph.channel(at, tree[at]));
    };
    for (const SwitchId source : problem_->sources) {
        if (tree[source] == kNoPort || hosts_behind_[source] != 0) continue;
        SwitchId at = take_in(source);
        if (hosts_behind_[at] != 0) continue;
        const std::size_t first = carriers_.size() - 1;
        while (hosts_behind_[at] == 0) at = take_in(at);
        std::reverse(carriers_.begin() + first, carriers_.end());
    }
    for (auto at = carriers_.rbegin(); at != carriers_.rend(); ++at)
        hosts_behind_[next_[*at]] += --hosts_behind_[*at];
}

Loads loads_of(const Routes& routes, const HostClass& hosts) {
    constexpr std::size_t kBatch = 256;
    const Problem& problem = *routes.problem;
    std::vector<Loads> partial(worker_count(problem.threads), Loads(problem.graph.channel_count()));
    parallel_for(
        (hosts.size() + kBatch - 1) / kBatch, problem.threads, [&](std::size_t batch, unsigned worker) {
            TreeFlow flow(problem);
            const std::size_t end = std::min(hosts.size(), (batch + 1) * kBatch);
            for (std::size_t i = batch * kBatch; i < end; ++i) {
                const ConstTree tree = routes.tree(hosts[i]);
                double share = hosts[i].share();
                for (; i + 1 < end && has_same_routes(routes, hosts[i], hosts[i + 1]); ++i)
                    share += hosts[i + 1].share();
                flow.trace(tree, hosts[i].at);
                for (const SwitchId at : flow.carriers()) {
                    partial[worker][problem.graph.channel(at, tree[at])] += share * flow.hosts_behind(at);
                }
            }
        });
    for (std::size_t worker = 1; worker < partial.size(); ++worker) {
        std::transform(partial[0].begin(), partial[0].end(), partial[worker].begin(), partial[0].begin(),
                       std::plus());
    }
    return std::move(partial[0]);
}

Loads loads_of(const Routes& routes) {
    HostClass all;
    for (const HostClass& hosts : routes.problem->classes) all.insert(all.end(), hosts.begin(), hosts.end());
    return loads_of(routes, all);
}

double peak_scaled_load(const Problem& problem, const Loads& loads) {
    double peak = 0;
    for (std::size_t channel = 0; channel < loads.size(); ++channel) {
        peak = std::max(peak, loads[channel] * problem.rate_factor[channel]);
    }
    return peak;
}

}  // namespace ibweave
