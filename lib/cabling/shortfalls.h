// Uplinks that are missing together with the switch at their far end, which the shape does not show.
#pragma once

#include "cabling/gaps.h"

namespace ibweave::cabling {

struct Shortfall {
    GapEnd end;
    unsigned count = 1;
};

// The switches with fewer uplinks than most of their level, beyond the shape's missing cables, in order of
// name. None where the shape is irregular, or gives no reason for a level's switches to be alike.
std::vector<Shortfall> find_shortfalls(const Fabric& fabric, const Shape& shape);

}  // namespace ibweave::cabling
