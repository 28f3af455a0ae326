#include "routing/trees/routes.h"

#include <algorithm>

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

}  // namespace ibweave
