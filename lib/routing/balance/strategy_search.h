// Chooses among an engine's strategies, by one rule: each is tried unless the best so far is already close to
// the search bound, and the lowest LoadModel::score wins. On a tie the earlier does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "routing/balance/strategy.h"

namespace ibweave {

// What came of trying one strategy. Figures are for the first class of hosts.
struct StrategyResult {
    enum class Outcome {
        Won,
        Lost,
        LostTrial,  // others did better in a short trial
        Unfit,      // its rule leaves some pair without a route
    };

    std::string name;
    Paths paths = Paths::Minimal;
    Outcome outcome = Outcome::Lost;
    Quality quality{};                    // Won and Lost
    double score = 0;                     // likewise
    std::optional<double> trial_score{};  // if it had a short trial; lower is better
    std::string reason{};                 // Unfit
};

// Why the routes are as they are.
struct StrategyChoice {
    std::vector<StrategyResult> candidates;  // those that were tried, in that order
    double bound = 0;                        // no routes have a lower peak of scaled load
    double peak = 0;                         // the winner's
};

// Strategies that need no trial go first, in their order. Then come the trials: of those that free the first
// hop, and apart from them of the others, which so fare as they would on one layer. The last resorts end it.
// `host_order` is that of the shifts. Throws Mismatch if all are unfit.
std::pair<Solution, StrategyChoice> choose_strategy(const Problem& problem,
                                                    const std::vector<Strategy>& strategies,
                                                    const std::vector<EndpointId>& host_order);

}  // namespace ibweave
