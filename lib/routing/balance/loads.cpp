#include "routing/balance/loads.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ibweave {
namespace {

bool loads_alike(const Routes& routes, const Destination& a, const Destination& b) {
    const ConstTree first = routes.tree(a);
    const ConstTree second = routes.tree(b);
    return a.at == b.at && a.senders == b.senders &&
           std::equal(first.begin(), first.begin() + a.at, second.begin()) &&
           std::equal(first.begin() + a.at + 1, first.end(), second.begin() + a.at + 1);
}

}  // namespace

// From the tips of the tree inwards, and without a branch: which way one would go is all but random.
void TreeFlow::trace(ConstTree tree, const Destination& to) {
    const SwitchGraph& graph = problem_->graph;
    const SwitchId nowhere(graph.size());
    std::ranges::copy(problem_->demand.toward(to).weight, weight_behind_.begin());
    std::ranges::fill(children_, 0);
    std::uint32_t* const weight = weight_behind_.data();
    std::uint32_t* const children = children_.data();
    SwitchId* const next = next_.data();
    SwitchId* const queue = queue_.data();
    for (SwitchId at{0}; at < nowhere; ++at) {
        const Port port = tree[at] == kNoPort ? Port{0} : tree[at];
        next[at] = std::min(graph.target(graph.channel(at, port)), nowhere);
        ++children[next[at]];
    }
    std::size_t tail = 0;
    for (SwitchId at{0}; at < nowhere; ++at) {
        queue[tail] = at;
        tail += children[at] == 0;
    }
    ++children[nowhere];
    SwitchId* carrier = carriers_.data() + carriers_.size() - 1;
    for (std::size_t head = 0; head < tail; ++head) {
        const SwitchId at = queue[head], ahead = next[at];
        weight[ahead] += weight[at];
        queue[tail] = ahead;
        tail += --children[ahead] == 0;
        *carrier = at;
        carrier -= int{weight[at] > 0} & int{ahead != nowhere};
    }
    traced_ = tail;
    first_carrier_ = carrier + 1 - carriers_.data();
}

void TreeWeigher::order_by(std::span<const std::uint8_t> hops) {
    std::array<std::uint32_t, 256> end{};
    for (const std::uint8_t count : hops) ++end[count];
    std::partial_sum(end.rbegin(), end.rend(), end.rbegin());
    for (SwitchId at{0}; at < hops.size(); ++at) order_[--end[hops[at]]] = at;
}

Loads loads_of(const Routes& routes, const HostClass& hosts) {
    constexpr std::size_t kBatch = 256;
    const Problem& problem = *routes.problem;
    std::vector<Loads> partial(problem.workers.count(), Loads(problem.graph.channel_count()));
    problem.workers.for_each((hosts.size() + kBatch - 1) / kBatch, [&](std::size_t batch, unsigned worker) {
        TreeWeigher weigher(routes);
        Loads& loads = partial[worker];
        const std::size_t end = std::min(hosts.size(), (batch + 1) * kBatch);
        for (std::size_t i = batch * kBatch; i < end; ++i) {
            double share = hosts[i].share();
            for (; i + 1 < end && loads_alike(routes, hosts[i], hosts[i + 1]); ++i)
                share += hosts[i + 1].share();
            weigher.weigh(hosts[i],
                          [&](ChannelId channel, std::uint32_t weight) { loads[channel] += share * weight; });
        }
    });
    for (std::size_t worker = 1; worker < partial.size(); ++worker) {
        std::transform(partial[0].begin(), partial[0].end(), partial[worker].begin(), partial[0].begin(),
                       std::plus());
    }
    return std::move(partial[0]);
}

}  // namespace ibweave
