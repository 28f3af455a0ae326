#pragma once

#include "base/error.h"
#include "graph/switch_graph.h"

namespace ibweave {

// The fabric is not of the topology asked for. The message is the reason.
class Mismatch : public Error {
public:
    using Error::Error;
};

// Throws Mismatch unless cables join all the switches, and there is at least one.
void require_connected(const SwitchGraph& graph);

}  // namespace ibweave
