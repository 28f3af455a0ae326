// The rates of the channels between switches. All others count as 0.
#pragma once

#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// By channel.
std::vector<double> link_gbps(const Fabric& fabric);
double fastest_link_gbps(const Fabric& fabric);
// By channel: its rate over the fastest.
std::vector<double> relative_speeds(const Fabric& fabric);

}  // namespace ibweave
