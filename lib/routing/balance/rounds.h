// Balances by building each destination's tree against the load of all the others, round after round.
#pragma once

#include "routing/balance/loads.h"

namespace ibweave {

// Minimal routes, by least load on the way. That is the number of flows that a flow can meet, so routes to
// one destination merge early and bisection bandwidth is high.
Loads balance_minimal(Routes& routes, const HostClass& hosts);

// Any legal routes, at prices that grow steeper each round.
Loads balance_with_detours(Routes& routes, const HostClass& hosts);

// A few gentle rounds of that, to compare rules by. Returns the typical load.
float trial_with_detours(Routes& routes, const HostClass& sample);

// Routes only `added`, around the `loads` of what is routed already, and adds to those.
void add_destinations(Routes& routes, const HostClass& added, bool detours, Loads& loads);

}  // namespace ibweave
