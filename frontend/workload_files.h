// The files that tell routing of the jobs and flows that run.
#pragma once

#include <optional>
#include <string>

#include "formats/lists/flow_file.h"
#include "formats/lists/job_list.h"

namespace ibweave {

// Paths; empty for none.
struct WorkloadFiles {
    std::string jobs{};
    std::string traffic{};
};

// Unknown hosts are left out, with a warning.
Workload workload_on(const Fabric& fabric, const std::optional<JobList>& jobs,
                     const std::optional<FlowList>& flows, Warnings& warnings);

// Nothing if neither file is named. Unknown hosts are left out with a warning, and any other fault throws
// Error.
std::optional<Workload> read_workload(const Fabric& fabric, const WorkloadFiles& files, Warnings& warnings);

// The same for a daemon. It never waits, and a file that cannot be read is a warning: its last good content
// stands.
class WorkloadWatch {
public:
    explicit WorkloadWatch(WorkloadFiles files) : files_(std::move(files)) {}

    std::optional<Workload> read(const Fabric& fabric, Warnings& warnings);

private:
    WorkloadFiles files_;
    std::optional<JobList> jobs_;
    std::optional<FlowList> flows_;
};

}  // namespace ibweave
