// How well tables serve each class of the traffic that can occur.
#pragma once

#include <string>

#include "demand/demand_classes.h"
#include "fabric/forwarding_tables.h"

namespace ibweave {

// Loads are host pairs, scaled by speed. The figures of a class that the fabric lacks are 0.
struct DemandFigures {
    // A label and a sentence for each class.
    std::vector<std::pair<std::string, std::string>> rows() const;

    std::vector<std::string> bottlenecks{};  // printable, the tightest first
    std::uint64_t rest_host_count = 0;       // behind none of them
    double rest_peak_load = 0, rest_load_bound = 0;
    double first_lid_peak_load = 0, first_lid_load_bound = 0;  // among the rest too
    // Each bandwidth is the share of line rate that the busiest channel leaves to an all-to-all in all at
    // once.
    std::uint64_t rail_count = 0;
    double rail_bandwidth = 0;
    std::uint64_t tenant_count = 0;
    double tenant_bandwidth = 0;
    std::uint64_t tenant_cable_count = 0,
                  shared_cable_count = 0;  // that carry one tenant or more, and several
    std::vector<CableId> shared_cables{};
};

// For the routes that arrive.
DemandFigures measure_demand(const Fabric& fabric, const ForwardingTables& tables,
                             const PortPartitions& partitions, unsigned threads = 0);

// By channel: the pairs of hosts whose switches are not in `aside`.
std::vector<double> loads_without(const Fabric& fabric, const ForwardingTables& tables,
                                  const std::vector<SwitchId>& aside, unsigned threads = 0);

}  // namespace ibweave
