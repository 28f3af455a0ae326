#include "engines/dragonfly/dragonfly_rule.h"

#include <algorithm>

namespace ibweave {
namespace {

enum DragonflyArrival : unsigned { FromHost, FromLocal, FromGlobalUp, FromGlobalDown, DragonflyArrivalCount };

// Within a group, routers with all their local cables come first, so that they can relay for the others.
std::vector<unsigned> places_in_groups(const SwitchGraph& graph, const Groups& groups, unsigned root_group,
                                       std::vector<SwitchId>& growth_order) {
    const auto local_mates = [&](SwitchId at) {
        const std::vector<SwitchId>& near = graph.neighbours(at);
        return std::count_if(near.begin(), near.end(),
                             [&](SwitchId s) { return groups.of(s) == groups.of(at); });
    };
    std::vector<unsigned> place(graph.size());
    for (std::size_t i = 0; i < groups.members.size(); ++i) {
        std::vector<SwitchId> members = groups.members[(root_group + i) % groups.members.size()];
        std::stable_sort(members.begin(), members.end(),
                         [&](SwitchId a, SwitchId b) { return local_mates(a) > local_mates(b); });
        for (unsigned j = 0; j < members.size(); ++j) place[members[j]] = j;
        growth_order.insert(growth_order.end(), members.begin(), members.end());
    }
    return place;
}

// Only the first `transit_groups` groups are ordered, and so can be passed through.
TurnRule rule_with_transit(const SwitchGraph& graph, const Groups& groups, unsigned root_group,
                           unsigned transit_groups) {
    const unsigned count = groups.members.size();
    const unsigned last_layer = transit_groups > 1 ? 2 : 1;
    const auto position = [&](SwitchId at) {
        return std::min((groups.of(at) + count - root_group) % count, transit_groups);
    };
    // Each group has one phase on the way up and one on the way down; the root's two are neighbours.
    const auto rising = [&](SwitchId at) { return (count - position(at)) * kPhaseSpan; };
    const auto falling = [&](SwitchId at) { return (count + 1 + position(at)) * kPhaseSpan; };
    constexpr Rank kLeavingTheGroup = kPhaseSpan - 1;

    TurnRule rule(graph, DragonflyArrivalCount);
    const std::vector<unsigned> place = places_in_groups(graph, groups, root_group, rule.growth_order);
    for (const Link& link : graph.all_links()) {
        const SwitchId at = graph.origin(link);
        if (groups.of(at) != groups.of(link.to)) {
            const bool down = position(link.to) > position(at);
            rule.set_arrival(link.channel, position(link.to) < position(at) ? FromGlobalUp : FromGlobalDown);
            for (unsigned k = 0; k < DragonflyArrivalCount; ++k) {
                rule.set(link.channel, k, 0, (down ? falling(at) : rising(at)) + kLeavingTheGroup);
            }
            continue;
        }
        const Rank within = up_down_rank(place[at], place[link.to]);
        rule.set_arrival(link.channel, FromLocal);
        rule.set(link.channel, FromHost, 0, within);
        rule.set(link.channel, FromGlobalUp, 1, (last_layer == 2 ? rising(at) : falling(at)) + within);
        for (const unsigned k : {FromLocal, FromGlobalDown})
            rule.set(link.channel, k, last_layer, falling(at) + within);
    }
    return rule;
}

}  // namespace

TurnRule dragonfly_rule(const SwitchGraph& graph, const Groups& groups, unsigned root_group,
                        unsigned layers) {
    return rule_with_transit(graph, groups, root_group, layers >= 3 ? groups.members.size() : 1);
}

TurnRule direct_dragonfly_rule(const SwitchGraph& graph, const Groups& groups) {
    TurnRule rule = rule_with_transit(graph, groups, 0, 0);
    rule.wider_for_multicast = std::make_shared<const TurnRule>(rule_with_transit(graph, groups, 0, 1));
    return rule;
}

}  // namespace ibweave
