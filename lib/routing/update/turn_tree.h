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

// Of the packets that take a turn. Those that start at the switch come from port 0.
using LayersOfTurn = std::function<LayerSet(Port in, ChannelId out)>;

// Grows from `root` for as long as the turns of a further branch can be added to `waits`, which are sorted.
// It takes the `preferred` cables first, in their order. The `leaves`, which ascend, get no children.
TurnTree grow_turn_tree(const SwitchGraph& graph, SwitchId root, const LayersOfTurn& layers,
                        Dependencies& waits, std::span<const ChannelId> preferred = {},
                        std::span<const SwitchId> leaves = {});

}  // namespace ibweave
