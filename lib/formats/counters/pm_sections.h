// Port counters as `dump` stores them.
#pragma once

#include "fabric/port_counters.h"

namespace ibweave {

// The ports that have a time, as `dump` stores them.
std::string counters_text(const Sides& sides, const CounterSample& sample);

}  // namespace ibweave
