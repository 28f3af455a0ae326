#pragma once

#include "pipeline/engine.h"
#include "pipeline/route.h"

namespace ibweave {

void note_lag(double peak_over_fresh, Routing& routing);

// Adds what the operator should know of the fabric and of the verified routing to its warnings and advice.
void diagnose(const Problem& problem, const Shape& shape, const Proposal& proposal, bool qos,
              Routing& routing);

void note_narrow_cables(const Fabric& fabric, const std::vector<CableId>& cables, Routing& routing);

}  // namespace ibweave
