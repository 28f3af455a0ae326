// A turn rule for tables whose own rule is lost: any safe tables obey the order in which their channels wait
// for each other.
#pragma once

#include <optional>

#include "routing/repair/old_routes.h"

namespace ibweave {

// What the rule asks of the routes to the switches' own LIDs.
enum class Management : std::uint8_t {
    Bound,    // the same as of the routes to hosts
    Free,     // less, but their old routes must still fit it
    Ignored,  // and they need not, since other engines take no care of them
};

// Of those orders, one that is close to `near`. Nothing if the old routes close a cycle, leave no room for a
// multicast tree, or have more kinds of SL2VL maps at a switch than a rule can tell apart.
std::optional<TurnRule> implied_rule(const Problem& problem, const OldRoutes& old, const TurnRule& near,
                                     Management management);

}  // namespace ibweave
