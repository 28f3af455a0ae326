// The rates of the channels between switches. All others count as 0.
#pragma once

#include <span>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// By channel.
std::vector<double> link_gbps(const Fabric& fabric);
double fastest_link_gbps(const Fabric& fabric);
// By channel: its rate over the fastest.
std::vector<double> relative_speeds(const Fabric& fabric);
// The highest of the loads, each over its channel's speed. Both are by channel.
double peak_by_speed(std::span<const double> loads, std::span<const double> speeds);

}  // namespace ibweave
