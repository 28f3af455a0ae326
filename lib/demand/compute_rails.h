// The rails on which a GPU cluster's collectives run. The rules are our own.
#pragma once

#include "fabric/fabric.h"

namespace ibweave {

// By endpoint: its rail, or kNone. Adapters for storage and management are on none. Empty unless most hosts
// are on rails.
ListBy<EndpointId, unsigned> compute_rails(const Fabric& fabric);

}  // namespace ibweave
