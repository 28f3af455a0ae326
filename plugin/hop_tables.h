#pragma once

#include "fabric/fabric.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// The least hops to every switch by every port, which OpenSM's dumps and multicast read.
// If it throws, the hop tables are left empty, as the next engine expects.
void write_hop_tables(osm_opensm_t& osm, const Fabric& fabric, unsigned threads);

}  // namespace ibweave
