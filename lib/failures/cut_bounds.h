// Peak loads that no tables can beat after a loss, for all losses at once.
#pragma once

#include "failures/loss.h"

namespace ibweave::failures {

// Loads are scaled by speed, as in Metrics.
struct CutBound {
    double peak = 0;
    // The same from only the cuts that the loss narrows. It tells losses apart where a bottleneck elsewhere
    // sets the peak.
    double nearby = 0;
};

ByLoss<CutBound> cut_bounds(const Fabric& fabric, const ByLoss<unsigned>& cut_off);

}  // namespace ibweave::failures
