// Reads every port's counters. It sends only Get, so none is cleared.
#pragma once

#include <chrono>

#include "live/snapshot.h"

namespace ibweave {

// These queries go by LID, so they need working routes. A node that does not answer is added to the silences.
// Throws Error when the local port cannot be used.
CounterSample query_counters(const SnapshotOptions& options, const Sides& sides,
                             std::vector<Silence>& silences);

struct PortAddress {
    Lid lid = kNoLid;
    Port port{};
};

// For each port, the errors and link failures of its own that it counts during the pause. Nothing for one
// that does not answer, or has a counter that is full. Throws like query_counters().
std::vector<std::optional<std::uint64_t>> new_errors_at(const SnapshotOptions& options,
                                                        const std::vector<PortAddress>& ports,
                                                        std::chrono::seconds pause);

}  // namespace ibweave
