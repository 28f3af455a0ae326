// Whole items, dealt out over cables as evenly as their rates allow.
#pragma once

#include <map>

namespace ibweave {

// By capacity. There is at least one.
using CableCounts = std::map<double, unsigned>;

double total_capacity(const CableCounts& cables);
// The items on the fullest cable, over its capacity.
double level_when_dealt(double items, const CableCounts& cables);

}  // namespace ibweave
