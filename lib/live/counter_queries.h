// Reads every port's counters. It sends only Get, so none is cleared.
#pragma once

#include "live/snapshot.h"

namespace ibweave {

// These queries go by LID, so they need working routes. A node that does not answer is added to the silences.
// Throws Error when the local port cannot be used.
CounterSample query_counters(const SnapshotOptions& options, const Sides& sides,
                             std::vector<Silence>& silences);

}  // namespace ibweave
