// A job is as slow as the busiest channel that it uses.
#pragma once

#include "routing/traffic/placement.h"

namespace ibweave {

// By owner: the load of that channel, and at least 1.
std::vector<double> busiest_by_owner(Placement& placement);

// By channel: whether it is that of some owner.
std::vector<bool> bottlenecks(Placement& placement, const std::vector<double>& busiest);

// Lower is better: the mean over all traffic of the load that slows it. Unlike the mean bandwidth, it does
// not pay to starve a job.
double mean_slowdown(const KnownTraffic& traffic, const std::vector<double>& busiest);

}  // namespace ibweave
