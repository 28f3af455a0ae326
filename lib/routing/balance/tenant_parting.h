// Keeps tenants off each other's channels, where the fabric has room. The method is our own.
#pragma once

#include "routing/balance/loads.h"

namespace ibweave {

// The hosts of each switch trade their trees, which leaves the load of all hosts sending to all as it is.
// Nothing changes unless the tenants then share fewer channels, and their peak load is no higher, or fits the
// links. Returns whether they are parted.
bool part_tenants(Routes& routes);

}  // namespace ibweave
