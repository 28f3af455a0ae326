#pragma once

#include "fabric/fabric_match.h"
#include "routing/rules/turn_rule.h"

namespace ibweave {

// Another fabric's rule for the links of `graph`, where `was` leads to that fabric. The links that it lacks
// are closed, and the switches come last.
TurnRule carried(const TurnRule& other, const SwitchGraph& graph, const FabricMatch& was);

}  // namespace ibweave
