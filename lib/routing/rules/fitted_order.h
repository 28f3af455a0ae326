#pragma once

#include <vector>

#include "fabric/forwarding_tables.h"
#include "routing/problem.h"

namespace ibweave {

// An order for up_down_rule() under which as many turns of `tables` as possible are legal: all of them, if
// the tables obey any such order. Each entry must be kNoPort or on a route that arrives. With
// `free_first_hop`, the turn after a packet's first hop does not count. Ties follow `preferred`.
std::vector<SwitchId> fitted_order(const Problem& problem, const ForwardingTables& tables,
                                   bool free_first_hop, const std::vector<SwitchId>& preferred);

// The same for traffic that is spread evenly over all shortest routes.
std::vector<SwitchId> order_for_shortest_routes(const Problem& problem,
                                                const std::vector<SwitchId>& preferred);

}  // namespace ibweave
