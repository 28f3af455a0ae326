// Extends a turn rule to the parts that it leaves out, and changes it no further than that needs. Our own
// derivation.
#pragma once

#include <span>

#include "routing/rules/turn_rule.h"

namespace ibweave {

// Gives each closed link a rank, and each switch that the rule binds a legal way to and from the first switch
// of the growth order, which joins every two of them. Where no such way exists, a few channels move in the
// order, away from the switches that have `faults`.
//
// Channels keep their places in a rule with several arrival classes or a wider one for multicast, so that
// may still leave pairs without a route.
TurnRule completed(const SwitchGraph& graph, const TurnRule& rule, std::span<const unsigned> faults = {});

}  // namespace ibweave
