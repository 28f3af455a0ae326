#pragma once

#include "pipeline/engine.h"

namespace ibweave {

// The order for placing MPI ranks, class by class. kNone is a gap.
std::vector<EndpointId> order_hosts(const Problem& problem, const Proposal& proposal);

}  // namespace ibweave
