// One spanning tree whose every path obeys the turn rule. Each multicast group uses the part of it that
// joins its members, so multicast closes no cycle, neither by itself nor with unicast.
#pragma once

#include <span>
#include <vector>

#include "routing/rules/turn_rule.h"

namespace ibweave {

class MulticastBackbone {
public:
    MulticastBackbone() = default;
    // Throws Mismatch if the rule allows no tree over the switches with hosts.
    MulticastBackbone(const SwitchGraph& graph, const TurnRule& rule);

    // The ports that the group's packets are copied to, ascending.
    std::vector<ChannelId> ports_for(const Fabric& fabric, std::span<const EndpointId> members) const;

private:
    std::vector<SwitchId> order_;    // parents first
    std::vector<ChannelId> upward_;  // by switch; kNone at a root
};

}  // namespace ibweave
