#include "graph/search.h"

#include <algorithm>

namespace ibweave {

std::vector<unsigned> hops_from(const SwitchGraph& graph, std::span<const SwitchId> roots) {
    std::vector<unsigned> hops(graph.size(), kNone);
    for (const SwitchId root : roots) hops[root] = 0;
    std::vector<SwitchId> queue(roots.begin(), roots.end());
    breadth_first(graph, queue, [&](SwitchId from, SwitchId to) {
        if (hops[to] != kNone) return Meeting::Pass;
        hops[to] = hops[from] + 1;
        return Meeting::Enter;
    });
    return hops;
}

bool stays_connected_without(const SwitchGraph& graph, SwitchId removed, std::vector<bool> gone) {
    std::vector<SwitchId> near = graph.neighbours(removed);
    std::erase_if(near, [&](SwitchId at) { return gone[at]; });
    if (near.size() <= 1) return true;
    std::size_t unreached = near.size() - 1;
    std::vector<SwitchId> queue{near.front()};
    gone[removed] = gone[near.front()] = true;
    breadth_first(graph, queue, [&](SwitchId, SwitchId to) {
        if (gone[to]) return Meeting::Pass;
        gone[to] = true;
        unreached -= std::binary_search(near.begin(), near.end(), to);
        return unreached == 0 ? Meeting::Stop : Meeting::Enter;
    });
    return unreached == 0;
}

}  // namespace ibweave
