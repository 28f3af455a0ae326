// What stays in force when every engine refuses.
#pragma once

#include "pipeline/routing_memory.h"

namespace ibweave {

// For a fabric that no engine routes: the entries and multicast branches of `last` whose cable and
// destination are as they were. Routes may end short, as its verdict says, but none loops or can deadlock. If
// the switches have not reached `last`, `held` has their entries.
std::shared_ptr<const RoutedFabric> surviving_routes(const RoutedFabric& last, const Fabric& fabric,
                                                     const ForwardingTables* held = nullptr);

}  // namespace ibweave
