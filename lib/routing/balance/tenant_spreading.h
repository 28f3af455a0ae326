// Spreads each tenant's hosts evenly over the ways into their switches. The method is our own.
#pragma once

#include "routing/trees/routes.h"

namespace ibweave {

// The hosts of each switch trade their trees, which leaves the load of all hosts sending to all as it is. On
// a tree that leaves few single entries to move.
void spread_tenants(Routes& routes);

}  // namespace ibweave
