#pragma once

#include "pipeline/engine.h"
#include "pipeline/route.h"

namespace ibweave {

// Adds what the operator should know of the fabric and of the verified routing to its warnings and advice.
void diagnose(const Problem& problem, const Shape& shape, const Proposal& proposal, bool qos,
              Routing& routing);

void note_narrow_cables(const Fabric& fabric, const std::vector<CableId>& cables, Routing& routing);

}  // namespace ibweave
