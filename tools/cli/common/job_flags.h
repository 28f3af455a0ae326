// The flags by which a subcommand is told of jobs.
#pragma once

#include <CLI/CLI.hpp>

#include "inputs/operator_files.h"

namespace ibweave {

struct JobFlags {
    WorkloadFiles files;
    std::string hosts;

    bool name_any() const { return !files.jobs.empty() || !hosts.empty(); }
};

void add_job_flags(CLI::App& app, JobFlags& flags);

// Prints its warnings. Throws Error if the fabric has no server of --hosts.
Workload load_workload(const JobFlags& flags, const Fabric& fabric);
// The adapters of the jobs' servers, ascending; all hosts if the flags name no job.
std::vector<EndpointId> hosts_of_jobs(const JobFlags& flags, const Fabric& fabric);

}  // namespace ibweave
