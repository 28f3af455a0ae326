// The lower bound that tells the search when to stop. It covers one class of hosts, on the usable cables.
#pragma once

#include "routing/problem.h"

namespace ibweave {

// No routes to these hosts have a lower peak scaled load. `loads` only hints at where the bottleneck is.
double search_bound(const Problem& problem, const HostClass& hosts, const Loads& loads);

}  // namespace ibweave
