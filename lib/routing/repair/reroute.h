// Routing that starts from the tables in use, and changes as few entries as safety and balance allow.
#pragma once

#include <optional>
#include <vector>

#include "routing/balance/strategy.h"

namespace ibweave {

struct PreviousRoutes {
    const Fabric& fabric;
    const ForwardingTables& tables;
};

// The previous tables, mended; or nothing where `fresh` should replace them. That is when a cable has been
// gained, or when the mended peak load would pass `threshold` times the fresh one.
std::optional<Solution> reroute(const Problem& problem, const std::vector<Strategy>& strategies,
                                const Solution& fresh, const PreviousRoutes& previous, double threshold);

}  // namespace ibweave
