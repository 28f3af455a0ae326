// What a workload gets from a set of tables, in the words of the plugin's log and of the tool.
#pragma once

#include <string>

#include "analysis/metrics/job_bandwidth.h"

namespace ibweave {

struct WorkloadService {
    WorkloadService(const Fabric& fabric, TablesView tables, const Workload& workload);

    WorkloadService(PatternService of_ring, PatternService of_all_to_all)
        : ring(std::move(of_ring)), all_to_all(std::move(of_all_to_all)) {}

    // "12 jobs: 98% of line rate in rings (the slowest 50%, bound 100%), 95% in all-to-all (…)"
    std::string summary() const;

    PatternService ring;  // without jobs, the listed flows alone
    PatternService all_to_all;
};

}  // namespace ibweave
