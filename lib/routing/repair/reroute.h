// Routing that starts from the tables in use, and changes as few entries as safety and balance allow.
#pragma once

#include <optional>
#include <vector>

#include "routing/balance/strategy.h"
#include "routing/repair/old_routes.h"

namespace ibweave {

// The previous tables, mended under their own rule while that serves, and otherwise under the one that most
// of their entries obey. Nothing where `fresh` should replace them: when a cable has been gained, or when the
// mended peak load would pass `threshold` times the fresh one.
std::optional<Solution> reroute(const Problem& problem, const std::vector<Strategy>& strategies,
                                const Solution& fresh, const PreviousRoutes& previous, double threshold);

}  // namespace ibweave
