// Copies what routing needs out of OpenSM's structures. Nothing that is returned points into them.
#pragma once

#include "fabric/sl2vl_tables.h"
#include "inputs/operator_files.h"
#include "plugin/opensm_api.h"

namespace ibweave {

FabricPlan snapshot_subnet(osm_opensm_t& osm);
// Whether a link now works with more VLs than `fabric` has for it. A new link gets its count after routing.
bool has_gained_vls(osm_opensm_t& osm, const Fabric& fabric);
// As the adapters have acknowledged them. OpenSM sets them before it routes.
PortPartitions partitions_of(const osm_opensm_t& osm, const Fabric& fabric);

RoleFiles role_files_of(const osm_subn_opt_t& options);
// The SL2VL table that opensm.conf asks for on switch ports.
Sl2VlMap configured_sl2vl_of(const osm_subn_opt_t& options);
// The data VLs that a port works with now.
unsigned operational_vls(const osm_physp_t& port);

}  // namespace ibweave
