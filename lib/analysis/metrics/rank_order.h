// An order of a job's servers in which its rings suit tables that cannot be changed.
#pragma once

#include <span>

#include "fabric/forwarding_tables.h"
#include "fabric/tables.h"
#include "fabric/workload.h"

namespace ibweave {

// Servers of one switch, and switches that are near each other, come in a row. A local search then parts the
// flows that meet each other, or the traffic of `others`, which is in Gb/s by channel. Our own method.
Job in_rank_order(const Fabric& fabric, TablesView tables, const Job& job, std::span<const double> others);

struct RankOrder {
    Job job;
    double ring_bandwidth = 1;
};

// For one job beside the others. The order that was given stays, unless the new one is no slower.
RankOrder best_rank_order(const Fabric& fabric, TablesView tables, Workload workload, std::size_t job);

}  // namespace ibweave
