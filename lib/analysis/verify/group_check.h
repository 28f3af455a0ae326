// Deadlock under adaptive routing, where a packet may take any port of its group at each switch.
#pragma once

#include "analysis/verify/credit_loop.h"
#include "fabric/port_groups.h"
#include "fabric/sl2vl_tables.h"

namespace ibweave {

// Of host traffic on any mix of SLs.
CreditLoop credit_loop_over_groups(const Fabric& fabric, const Sl2VlTables& sl2vl, const PortGroups& groups);

}  // namespace ibweave
