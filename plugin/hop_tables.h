// OpenSM's hop tables, which its multicast and its dump files read.
#pragma once

#include <functional>

#include "fabric/fabric.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// Much of routing is sequential, and much of this waits for memory, so the two run side by side. If either
// throws, the tables are left empty, as OpenSM hands them to an engine.
void write_hop_tables_during(const std::function<void()>& routing, osm_opensm_t& osm, const Fabric& fabric,
                             unsigned threads);

}  // namespace ibweave
