#pragma once

#include "topology/miscabling.h"

namespace ibweave {

// The exchange of the two channels' far ends, in the one form that it has from whichever end it is seen.
SwappedCables swap_of(const Fabric& fabric, ChannelId one, ChannelId other);

// The same fabric, with the same indices, after that exchange.
Fabric exchanged(const Fabric& fabric, const SwappedCables& swap);

// The exchanges that would fill a gap, with a cable that is in surplus or would fill another one.
std::vector<SwappedCables> swaps_into_gaps(const SwitchGraph& graph, const Miscabling& faults);

// The pairs of surplus cables that would be two of the missing ones if they exchanged an end.
std::vector<SwappedCables> find_swaps(const Fabric& fabric, const Miscabling& faults);

}  // namespace ibweave
