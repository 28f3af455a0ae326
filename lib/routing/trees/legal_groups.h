// Widens each entry of the tables to the ports that a turn rule allows beside it, for adaptive routing.
#pragma once

#include "fabric/forwarding_tables.h"
#include "fabric/port_groups.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

// For the hosts' first LIDs. A port joins a group if the route over it is no longer than the entry's, and is
// legal for whatever the other groups send to that switch.
PortGroups legal_groups(const SwitchGraph& graph, const TurnRule& rule, const ForwardingTables& tables);

}  // namespace ibweave
