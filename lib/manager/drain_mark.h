// A drained part that is unplugged shows in no route, so a standby could not tell it from one that has
// failed. Each switch therefore lists its drained ports in the first block above its table's top, which
// forwards nothing.
#pragma once

#include "manager/packet.h"

namespace ibweave {

// Without ports it is a blank block.
Bytes drain_mark(const std::vector<Port>& ports);
// Empty for a block that is no mark.
std::vector<Port> ports_marked_in(const Bytes& block);

}  // namespace ibweave
