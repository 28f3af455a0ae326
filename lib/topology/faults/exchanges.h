// Guesses which two cables are swapped, without knowing the topology. In a regular one, the ends of most
// cables are joined by the same numbers of other short walks. The ends of a misplaced cable are not, and the
// ends of the gap that it left are. The method is our own.
#pragma once

#include "topology/miscabling.h"

namespace ibweave {

// The few exchanges worth a try, the likeliest first. In a large graph one cable of each is among `suspects`.
std::vector<SwappedCables> likely_swaps(const SwitchGraph& graph, const SwitchPairs& suspects);

}  // namespace ibweave
