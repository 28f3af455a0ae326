#pragma once

#include "manager/observer.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// The fabric, and OpenSM's copies of all that its switches have acknowledged. It sends nothing, and sets no
// time. The caller has OpenSM's lock.
Sighting sight(osm_opensm_t& osm, const osm_routing_engine& engine);

}  // namespace ibweave
