// The key "demand", which the status and the tool share.
#pragma once

#include <nlohmann/json.hpp>

#include "analysis/metrics/demand_figures.h"

namespace ibweave {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DemandFigures, bottlenecks, rest_host_count, rest_peak_load,
                                   rest_load_bound, first_lid_peak_load, first_lid_load_bound, rail_count,
                                   rail_bandwidth, tenant_count, tenant_bandwidth, tenant_cable_count,
                                   shared_cable_count)

}  // namespace ibweave
