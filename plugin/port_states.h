// Which ports carry traffic, as OpenSM last saw them. The caller has OpenSM's lock.
#pragma once

#include "manager/events.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// After discovery, while the switches that are gone are still listed.
std::vector<SeenSwitch> seen_switches(const osm_opensm_t& osm);
// An upper bound, after discovery and before OpenSM assigns LIDs.
Lid highest_lid_to_come(const osm_opensm_t& osm);
// Ascending.
std::vector<CableId> inactive_cables(const osm_opensm_t& osm, const Fabric& fabric);

}  // namespace ibweave
