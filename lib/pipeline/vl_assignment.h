#pragma once

#include "pipeline/route.h"

namespace ibweave {

// Adds SL2VL, VL arbitration and path SLs to a routing that has its rule and its host order. Hosts keep the
// keys that they have in `previous`, which may be null.
void assign_vls(const Problem& problem, const Shape& shape, PathSlScheme wanted, const VlAllowance& allowance,
                const RoutingState* previous, Routing& routing);

}  // namespace ibweave
