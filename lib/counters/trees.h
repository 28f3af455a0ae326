// From the roots back along the ports that wait: the trees and their victims.
#pragma once

#include <span>

#include "counters/roots.h"

namespace ibweave::counters {

// Fills in all of each root from `tree` on.
void grow_trees(const FlowView& view, std::span<Root> roots);

}  // namespace ibweave::counters
