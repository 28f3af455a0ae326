// One spanning tree whose every path obeys the turn rule. Each multicast group uses the part of it that
// joins its members, so multicast closes no cycle, neither by itself nor with unicast.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fabric/fabric_match.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

class MulticastBackbone {
public:
    MulticastBackbone() = default;
    // Throws Mismatch if the rule allows no tree over the switches that it binds.
    MulticastBackbone(const SwitchGraph& graph, const TurnRule& rule);

    // The branches that are left in the fabric `now`, which may be several trees. `is` leads from the old
    // one.
    MulticastBackbone carried(const Fabric& now, const FabricMatch& is) const;

    // The ports that the group's packets are copied to, ascending.
    std::vector<ChannelId> ports_for(const Fabric& fabric, std::span<const EndpointId> members) const;
    // The members that each tree joins.
    std::vector<std::vector<EndpointId>> split(const Fabric& fabric,
                                               std::span<const EndpointId> members) const;
    // Whether the channel's cable, which must join switches, is a branch that obeys the rule.
    bool has(const Fabric& fabric, ChannelId channel) const;

private:
    std::vector<SwitchId> order_;    // parents first
    std::vector<ChannelId> upward_;  // by switch; kNone at a root
    std::vector<bool> is_legal_;     // by switch: its branch; one that leads to no host need not be
};

// Nothing if the rule allows none.
std::optional<MulticastBackbone> find_backbone(const SwitchGraph& graph, const TurnRule& rule);
inline bool has_a_multicast_tree(const SwitchGraph& graph, const TurnRule& rule) {
    return find_backbone(graph, rule).has_value();
}

}  // namespace ibweave
