// Bandwidth under permutations, where each channel shares its rate evenly and a flow gets its least share.
#pragma once

#include "analysis/metrics/metrics.h"
#include "fabric/tables.h"

namespace ibweave::analysis {

// Fills in the bisection and shift figures. Flows use base LIDs, and one that is lost gets nothing.
// Under adaptive routing a flow counts on each channel with the part of it that goes there.
void measure_permutations(const Fabric& fabric, TablesView tables, unsigned threads, Metrics& metrics);

}  // namespace ibweave::analysis
