#include "routing/rules/switch_orders.h"

#include <algorithm>
#include <queue>
#include <tuple>

#include "base/shuffler.h"

namespace ibweave {
namespace {

// Grows an order from `root`, always by the neighbour of the placed switches that `priority` rates highest.
// `touch(from, link)` tells it of each cable from a newly placed switch; priorities may only rise.
template <class Touch, class Priority>
std::vector<SwitchId> grow_order(const SwitchGraph& graph, SwitchId root, const Touch& touch,
                                 const Priority& priority) {
    std::vector<SwitchId> order;
    std::vector<bool> placed(graph.size());
    std::priority_queue<std::pair<decltype(priority(root)), std::uint32_t>> queue;
    for (unsigned i = 0; order.size() < graph.size(); ++i) {
        const SwitchId start((root + i) % graph.size());
        for (queue.emplace(priority(start), ~start); !queue.empty();) {
            const SwitchId at(~queue.top().second);  // complemented, so that the lowest GUID wins a tie
            queue.pop();
            if (placed[at]) continue;
            placed[at] = true;
            order.push_back(at);
            for (const Link& link : graph.links(at)) {
                if (placed[link.to]) continue;
                const auto before = priority(link.to);
                touch(at, link);
                if (priority(link.to) != before) queue.emplace(priority(link.to), ~link.to);
            }
        }
    }
    return order;
}

std::vector<SwitchId> level_order_from(const SwitchGraph& graph, const std::vector<unsigned>& level,
                                       SwitchId root) {
    // A switch that only a child has reached is placed at once, before a second child can get ahead of it.
    enum Reached : int { Not, Sideways, FromAbove, FromBelow };
    std::vector<int> reached(graph.size(), Not);
    const auto touch = [&](SwitchId from, const Link& link) {
        const int how = level[from] < level[link.to]                      ? FromBelow
                        : level[from] > level[link.to] || level[from] > 0 ? FromAbove
                                                                          : Sideways;
        reached[link.to] = std::max(reached[link.to], how);
    };
    const auto priority = [&](SwitchId at) {
        const int height = static_cast<int>(level[at]);
        return std::pair(reached[at], reached[at] == FromBelow ? -height : height);
    };
    return grow_order(graph, root, touch, priority);
}

// A turn is illegal where both its cables lead to earlier switches. Only between two parents is that no loss.
std::size_t forbidden_tree_turns(const SwitchGraph& graph, const std::vector<unsigned>& level,
                                 const std::vector<SwitchId>& order) {
    std::vector<bool> placed(graph.size());
    std::size_t forbidden = 0;
    for (const SwitchId at : order) {
        std::size_t children = 0;
        std::size_t others = 0;
        for (const SwitchId near : graph.neighbours(at)) {
            if (!placed[near]) continue;
            const std::size_t cables = level[near] < level[at] ? graph.cables_between(at, near) : 0;
            forbidden += cables * children;
            children += cables;
            others += cables == 0;
        }
        forbidden += children * others;
        placed[at] = true;
    }
    return forbidden;
}

}  // namespace

std::vector<SwitchId> adjacency_order(const SwitchGraph& graph, SwitchId root) {
    std::vector<int> cables(graph.size());
    std::vector<int> last_met(graph.size());
    int clock = 0;
    const auto touch = [&](SwitchId, const Link& link) {
        ++cables[link.to];
        last_met[link.to] = ++clock;
    };
    return grow_order(graph, root, touch, [&](SwitchId at) { return std::pair(cables[at], last_met[at]); });
}

std::vector<SwitchId> hosts_last_order(const SwitchGraph& graph, std::uint64_t seed) {
    Shuffler random(seed);
    const std::vector<SwitchId> drawn = random.permutation<SwitchId>(graph.size());
    const auto root = std::ranges::find_if(drawn, [&](SwitchId at) { return graph.hosts(at) > 0; });
    const std::vector<unsigned> lots = random.permutation(graph.size());
    std::vector<int> urgency(graph.size());
    const auto touch = [&](SwitchId, const Link& link) {
        urgency[link.to] = graph.hosts(link.to) > 0 ? 1 : 2;
    };
    return grow_order(graph, root == drawn.end() ? SwitchId{0} : *root, touch,
                      [&](SwitchId at) { return std::pair(urgency[at], lots[at]); });
}

std::vector<SwitchId> level_order(const SwitchGraph& graph, const std::vector<unsigned>& level,
                                  std::size_t most_roots, const Workers& workers) {
    std::vector<SwitchId> leaves;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (level[at] == 0) leaves.push_back(at);
    }
    const std::size_t tries = std::min(leaves.size(), most_roots);
    std::vector<std::pair<std::size_t, std::vector<SwitchId>>> orders(tries, {SIZE_MAX, {}});
    const auto try_leaf = [&](std::size_t i) {
        orders[i].second = level_order_from(graph, level, leaves[i * leaves.size() / tries]);
        orders[i].first = forbidden_tree_turns(graph, level, orders[i].second);
    };
    if (tries == 0) return {};
    try_leaf(0);
    if (orders[0].first > 0) workers.for_each(tries - 1, [&](std::size_t i, unsigned) { try_leaf(i + 1); });
    return std::ranges::min_element(orders, {}, [](const auto& order) { return order.first; })->second;
}

}  // namespace ibweave
