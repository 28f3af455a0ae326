#pragma once

#include "routing/trees/shortest_trees.h"

namespace ibweave {

// Whether a route with that ceiling is legal for the packets that start at `at`, and for those that the
// switches behind it send, as far as is_bound(switch) holds them to the rule.
template <class IsBound>
bool is_legal_entry(const SwitchGraph& graph, const TurnRule& rule, ConstTree tree, SwitchId at,
                    const Ceiling& ceiling, const IsBound& is_bound) {
    if (ceiling[0] == kClosed) return false;
    const auto sends_here = [&](const Link& link) { return tree[link.to] == link.peer_port; };
    for (const Link& child : graph.links(at)) {
        if (!sends_here(child) || !is_bound(child.to)) continue;
        const Ceiling behind = rule.through(child.reverse, ceiling);
        if (behind[0] == kClosed) return false;
        if (rule.class_count() == 1) continue;
        for (const Link& grandchild : graph.links(child.to)) {
            if (sends_here(grandchild) && behind[rule.arrival(grandchild.reverse)] == kClosed &&
                is_bound(grandchild.to))
                return false;
        }
    }
    return true;
}

}  // namespace ibweave
