// Bandwidth under permutations, where each channel shares its rate evenly and a flow gets its least share.
#pragma once

#include "analysis/metrics/metrics.h"

namespace ibweave::analysis {

// Fills in the bisection and shift figures. Flows use base LIDs, and one that is lost gets nothing.
void measure_permutations(const Fabric& fabric, const ForwardingTables& tables, unsigned threads,
                          Metrics& metrics);

}  // namespace ibweave::analysis
