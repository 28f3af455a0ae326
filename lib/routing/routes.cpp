#include "routing/routes.h"

#include <algorithm>

#include "fabric/parallel.h"

namespace ibweave {

Routes::Routes(const Problem& routed, TurnRule turn_rule)
    : problem(&routed), rule(std::move(turn_rule)), shortest(routed, rule), tables(routed.fabric()) {
    for (const Destination& to : routed.management) use_shortest_tree(to);
}

void Routes::use_shortest_tree(const Destination& to) {
    const ConstTree from = shortest.toward(to.at);
    std::copy(from.begin(), from.end(), tree(to).begin());
    tree(to)[to.at] = to.exit;
}

unsigned Routes::overlap(const Destination& to, SwitchId at, ChannelId channel) const {
    unsigned count = 0;
    for (unsigned offset = 0; offset < to.lid_count; ++offset) {
        const Port port = tables.toward(to.sibling(offset))[at];
        if (offset == to.offset || port == kNoPort) continue;
        const ChannelId taken = graph().channel(at, port);
        if (graph().target(taken) == graph().target(channel)) count += to.lid_count + (taken == channel);
    }
    return count;
}

void TreeFlow::trace(ConstTree tree, SwitchId destination) {
    const SwitchGraph& graph = problem_->graph;
    for (const SwitchId at : carriers_) hosts_behind_[at] = 0;
    for (const SwitchId at : late_carriers_) hosts_behind_[at] = 0;
    carriers_.clear();
    late_carriers_.assign(1, destination);
    // Until the sums are made, a count is one too high, so that 0 can stand for "not met yet".
    hosts_behind_[destination] = 1;
    for (const SwitchId source : problem_->sources) {
        if (tree[source] == kNoPort) continue;
        const std::size_t known = carriers_.size();
        for (SwitchId at = source; hosts_behind_[at] == 0; at = graph.target(graph.channel(at, tree[at]))) {
            hosts_behind_[at] = 1 + graph.hosts(at);
            carriers_.push_back(at);
        }
        std::reverse(carriers_.begin() + known, carriers_.end());
    }
    for (auto at = carriers_.rbegin(); at != carriers_.rend(); ++at) {
        hosts_behind_[graph.target(graph.channel(*at, tree[*at]))] += --hosts_behind_[*at];
    }
}

Loads loads_of(const Routes& routes, const HostClass& hosts) {
    constexpr std::size_t kBatch = 256;
    const Problem& problem = *routes.problem;
    std::vector<Loads> partial(worker_count(problem.threads), Loads(problem.graph.channel_count()));
    parallel_for(
        (hosts.size() + kBatch - 1) / kBatch, problem.threads, [&](std::size_t batch, unsigned worker) {
            TreeFlow flow(problem);
            for (std::size_t i = batch * kBatch; i < std::min(hosts.size(), (batch + 1) * kBatch); ++i) {
                const ConstTree tree = routes.tree(hosts[i]);
                const double share = hosts[i].share();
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

double peak_pressure(const Problem& problem, const Loads& loads) {
    double peak = 0;
    for (std::size_t channel = 0; channel < loads.size(); ++channel) {
        peak = std::max(peak, loads[channel] * problem.slowness[channel]);
    }
    return peak;
}

}  // namespace ibweave
