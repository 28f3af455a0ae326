#pragma once

#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

struct SlowCable {
    ChannelId channel = kNone;  // at a switch
    LinkRate usual{};           // or more, where the capture says that its ports can do that
};

// The cables that run below what both their ports can do or, where a capture does not tell that, below the
// usual rate of every switch that they join. The furthest below it come first. Each switch has one usual rate
// towards switches and one towards adapters, so mixed generations are not slow. Nor is an unknown rate.
std::vector<SlowCable> find_slow_cables(const Fabric& fabric);
// Those below the usual rate whose ports can do no more, as with an old adapter.
std::vector<SlowCable> find_cables_at_their_best(const Fabric& fabric);

}  // namespace ibweave
