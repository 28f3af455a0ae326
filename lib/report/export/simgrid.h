// A platform for SimGrid, on which SMPI runs MPI programs along the tables' routes.
#pragma once

#include <string>
#include <vector>

#include "fabric/tables.h"

namespace ibweave::report {

// The file lists every route, so it grows with the square.
inline constexpr std::size_t kMostSimgridHosts = 1024;

// Each of `hosts` that has a LID becomes one of SimGrid's. Throws Error past the limit, or if a route does
// not arrive.
std::string simgrid_platform(const Fabric& fabric, const Tables& tables, std::vector<EndpointId> hosts);

}  // namespace ibweave::report
