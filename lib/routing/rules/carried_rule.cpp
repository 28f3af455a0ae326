#include "routing/rules/carried_rule.h"

namespace ibweave {

TurnRule carried(const TurnRule& other, const SwitchGraph& graph, const FabricMatch& was) {
    TurnRule rule(graph, other.class_count());
    for (const Link& link : graph.all_links()) {
        const ChannelId there = was.channels[link.channel];
        if (there == kNone) continue;
        rule.set_arrival(link.channel, other.arrival(there));
        for (unsigned k = 0; k < other.class_count(); ++k)
            rule.set(link.channel, k, other.layer(there, k), other.rank(there, k));
    }
    rule.binds_management = other.binds_management;
    std::vector<SwitchId> is(other.growth_order.size(), kNone), added;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (was.switches[at] == kNone) {
            added.push_back(at);
        } else {
            is[was.switches[at]] = at;
        }
    }
    for (const SwitchId there : other.growth_order) {
        if (is[there] != kNone) rule.growth_order.push_back(is[there]);
    }
    rule.growth_order.insert(rule.growth_order.end(), added.begin(), added.end());
    if (other.wider_for_multicast)
        rule.wider_for_multicast =
            std::make_shared<const TurnRule>(carried(*other.wider_for_multicast, graph, was));
    return rule;
}

}  // namespace ibweave
