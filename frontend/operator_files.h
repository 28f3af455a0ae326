// The files through which an operator steers routing. They are read anew for each routing, and a fault in
// one is a warning, never a reason to leave the fabric unrouted.
#pragma once

#include <string>

#include "formats/lists/part_list.h"
#include "routing/problem.h"

namespace ibweave {

// Paths, named as in opensm.conf; empty for none.
struct RoleFiles {
    std::string root_guid_file;
    std::string cn_guid_file;
    std::string io_guid_file;
    std::string guid_routing_order_file;
};

Roles read_roles(const Fabric& fabric, const RoleFiles& files, Warnings& warnings);

// The cable at a port, or all of a switch's cables.
std::vector<CableId> cables_of(const Fabric& fabric, const Part& part);
std::vector<CableId> cables_of(const Fabric& fabric, const std::vector<Part>& parts);

// None if `drain_file` is empty.
std::vector<Part> read_drained_parts(const Fabric& fabric, const std::string& drain_file, Warnings& warnings);
// With the file's parts unhealthy.
Fabric with_drained(const Fabric& fabric, const std::string& drain_file, Warnings& warnings);

// Less the parts with these names. Throws Error on one that it lacks.
FabricPlan without_parts(const Fabric& fabric, const std::vector<std::string>& names);

}  // namespace ibweave
