#pragma once

#include <optional>

#include "routing/healing/turn_order.h"

namespace ibweave {

// The order as a rule under which a multicast tree grows on `graph`, which has the order's open links. It
// adds the turns for that, if it must. Nothing if it finds no room for them. Unless it `binds_management`,
// the tree need be legal only between hosts.
std::optional<TurnRule> rule_with_a_tree(const SwitchGraph& graph, const TurnOrder& order,
                                         bool binds_management);

}  // namespace ibweave
