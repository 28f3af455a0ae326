// Levels light traffic, such as that of an all-to-all, by moving single entries off overloaded channels.
#pragma once

#include "routing/traffic/placement.h"

namespace ibweave {

// Each move lowers the busiest channel of its own route by at least that share.
void level_for_own_gain(Placement& placement, bool detours, double least_gain);

// As far as search goes. The placement is of no use afterwards: the routes are the best that it has seen.
void level_fully(Placement&& placement, bool detours);

}  // namespace ibweave
