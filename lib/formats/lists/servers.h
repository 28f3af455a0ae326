// Which adapters a scheduler's name for a server stands for.
#pragma once

#include "fabric/workload.h"
#include "formats/lists/job_list.h"

namespace ibweave {

// A server is the first word of its adapters' descriptions, or of their names in the node name map, in any
// letter case and with or without its domain. Its rails are its ports in order of description. Where a server
// has lost one (see fabric/rails.h), another stands in. Where it is built with fewer than the others of its
// job, they keep the rails that have the same device name there.
//
// Unknown servers are left out, with a warning, and so are jobs that have no other.
std::vector<Job> find_jobs(const Fabric& fabric, const JobList& list, Warnings& warnings);

}  // namespace ibweave
