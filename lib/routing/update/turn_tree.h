// A spanning tree of the switches on which traffic can run beside given routes without closing a credit loop.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "graph/switch_graph.h"
#include "routing/update/dependencies.h"

namespace ibweave {

struct TurnTree {
    std::vector<std::vector<Link>> branches;  // by switch
    std::vector<SwitchId> order;              // as they joined, the root first

    bool has(SwitchId at) const { return !branches[at].empty() || at == order.front(); }
    void join(SwitchId parent, const Link& down);
};

// Routes that the tree must suit.
struct RoutesBeside {
    // Of the packets that take a turn. Those that start at the switch come from port 0.
    std::function<LayerSet(Port in, ChannelId out)> layers;
    Dependencies* waits;  // sorted; the tree's turns are added
};

// Grows from `root` for as long as the turns of a further branch suit each of `all`. It takes the `preferred`
// cables first, in their order. The `leaves`, which ascend, get no children.
TurnTree grow_turn_tree(const SwitchGraph& graph, SwitchId root, const std::vector<RoutesBeside>& all,
                        std::span<const ChannelId> preferred = {}, std::span<const SwitchId> leaves = {});

}  // namespace ibweave
