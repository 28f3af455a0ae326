#pragma once

#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

struct SlowCable {
    ChannelId channel = kNone;  // at a switch
    LinkRate usual{};
};

// The cables that run below the usual rate of every switch that they join, the furthest below it first.
// Each switch has one usual rate towards switches and one towards adapters, so mixed generations are not
// slow. Nor is a cable whose rate is unknown.
std::vector<SlowCable> find_slow_cables(const Fabric& fabric);

}  // namespace ibweave
