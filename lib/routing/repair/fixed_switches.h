// Routing round switches that take no table. Our own derivation.
//
// The largest part of the fabric that is connected without them is routed as if it were all. Channels towards
// that part come first in the order, and those away from it last. So a route that begins and ends there
// cannot cross a fixed switch, whose entries then close no loop, and no later repair needs a change of them.
#pragma once

#include "fabric/update_plan.h"
#include "routing/balance/strategy.h"

namespace ibweave {

// The fixed switches and all that only they lead to, each after a neighbour that is nearer to the main part.
std::vector<SwitchId> outside_the_main_part(const SwitchGraph& graph, const std::vector<SwitchId>& fixed);
std::vector<EndpointId> hosts_in_the_main_part(const Fabric& fabric, const std::vector<SwitchId>& avoided);

// Routes may start and end at the `avoided` switches, which are those outside the main part, but not leave
// it and come back. That may leave pairs without a route.
TurnRule without_transit(const SwitchGraph& graph, const TurnRule& rule,
                         const std::vector<SwitchId>& avoided);
// The same, after a few channels have moved in the order, so that it connects the main part.
TurnRule completed_without_transit(const SwitchGraph& graph, const TurnRule& rule,
                                   const std::vector<SwitchId>& avoided);

// The strategies without transit, and an up/down rule that always connects everything.
std::vector<Strategy> strategies_round(const SwitchGraph& graph, std::vector<Strategy> strategies,
                                       const std::vector<SwitchId>& avoided);

// Gives the fixed switches the entries of `held`, and turns the other switches away from the entries that
// do not arrive or are in doubt. Where a route has no other way than through a fixed switch, it takes that
// if no loop comes of it. `beside` has the maps that the routes will run on, and the multicast trees that
// they must leave room for. Returns what routing would have put in the entries that are unread.
std::vector<EntryWrite> keep_fixed_entries(Routes& routes, const ForwardingTables& held, Tables beside,
                                           const Hindrances& hindrances);

}  // namespace ibweave
