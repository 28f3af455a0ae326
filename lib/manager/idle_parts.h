// What the tables in force tell of the parts that another master has drained.
#pragma once

#include "inputs/drain.h"
#include "pipeline/settle.h"

namespace ibweave {

// The Active cables between switches that no entry names, although a full routing would use them, less those
// that are unhealthy or `spare`. A switch without hosts that has several of them, and only one other cable,
// counts as a whole. Throws Refusal.
std::vector<Drain> drains_shown_by(const InForce& held, const Fabric& fabric,
                                   const std::vector<PortKey>& spare, const Engine& engine,
                                   const Request& request);

}  // namespace ibweave
