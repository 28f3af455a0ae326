// Reachability under adaptive routing, reduced to that of plain tables.
#pragma once

#include "fabric/forwarding_tables.h"
#include "fabric/port_groups.h"

namespace ibweave::analysis {

// Tables in which each switch takes the worst port of its group: one by which a packet can be lost, or else
// the one with the longest way. A route arrives in them only if it does at every choice of ports.
ForwardingTables worst_ports(const Fabric& fabric, const ForwardingTables& unicast, const PortGroups& groups,
                             unsigned threads);

}  // namespace ibweave::analysis
