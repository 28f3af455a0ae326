// What stays in force when every engine refuses.
#pragma once

#include "pipeline/settle.h"

namespace ibweave {

// For a fabric that no engine routes: the entries in force and the multicast branches of `last` whose cable
// and destination are as they were. Routes may end short, as its verdict says, but none loops or can
// deadlock. Its plan only takes entries away.
RoutedFabric surviving_routes(const RoutedFabric& last, const Fabric& fabric, const InForce& in_force);

}  // namespace ibweave
