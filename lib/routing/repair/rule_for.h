// The turn rule under which the tables in use are repaired.
#pragma once

#include <optional>
#include <span>

#include "routing/balance/strategy.h"
#include "routing/repair/old_routes.h"

namespace ibweave {

struct RuleSources {
    // That the tables were made under, carried to this fabric. Two, if a change was cut short.
    std::span<const TurnRule> stored;
    const std::vector<Strategy>& strategies;
    const TurnRule* fresh = nullptr;       // of the full routing, if one has been made
    const std::vector<SwitchId>& avoided;  // no route may cross them
    bool may_infer = false;                // the entries may obey no rule that is known
    // Whether tables that are repaired under the rule can be reached directly, and without a loss.
    std::function<bool(const Solution&)> is_within_reach{};
    bool keeps_management =
        false;  // its routes stay too, even if they close a cycle that the engine would avoid
};

// Of the rules that connect everything, the one that forbids the fewest entries in use. That is the stored
// one, unless it has no rank for a gained link or has lost a link that it needs. If its tables are out of
// reach, the next few are tried.
std::optional<Solution> rule_for(const Problem& problem, const OldRoutes& old, const RuleSources& sources);

}  // namespace ibweave
