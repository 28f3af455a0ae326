#pragma once

#include "sim/switches/switches.h"

namespace ibweave::sim {

// A cycle of buffers, each kept shut by packets that wait for such buffers: none of them can ever open again.
// `waits` are in order of holder.
CreditLoop find_deadlock(const NetworkState& state, const std::vector<BufferWait>& waits);

}  // namespace ibweave::sim
