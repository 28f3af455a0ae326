#include "frontend/workload_files.h"

#include "formats/lists/servers.h"

namespace ibweave {
namespace {

template <class List>
void read_anew(const char* option, const std::string& path, List (*read)(const std::filesystem::path&, bool),
               std::optional<List>& last_good, Warnings& warnings) {
    try {
        if (!path.empty()) last_good = read(path, false);
    } catch (const Error& error) {
        warnings.push_back(fmt::format("{} {}: {}", option,
                                       last_good ? "stands as it was last read" : "is not in use yet",
                                       error.what()));
    }
}

}  // namespace

Workload workload_on(const Fabric& fabric, const std::optional<JobList>& jobs,
                     const std::optional<FlowList>& flows, Warnings& warnings) {
    Workload workload;
    if (jobs) workload.jobs = find_jobs(fabric, *jobs, warnings);
    if (!flows) return workload;
    LineWarnings faults(flows->source, warnings);
    workload.flows = find_flows(fabric, *flows, [&](std::size_t line, const std::string& fault) {
        faults.add(line, fault + " (the line is left out)");
    });
    return workload;
}

std::optional<Workload> read_workload(const Fabric& fabric, const WorkloadFiles& files, Warnings& warnings) {
    if (files.jobs.empty() && files.traffic.empty()) return std::nullopt;
    if (files.jobs == "-" && files.traffic == "-")
        throw Error(
            "only one of --jobs-file and --traffic-file can be standard input; save the other in a file");
    return workload_on(
        fabric, files.jobs.empty() ? std::nullopt : std::optional(read_job_list(files.jobs, true)),
        files.traffic.empty() ? std::nullopt : std::optional(read_flow_list(files.traffic, true)), warnings);
}

std::optional<Workload> WorkloadWatch::read(const Fabric& fabric, Warnings& warnings) {
    if (files_.jobs.empty() && files_.traffic.empty()) return std::nullopt;
    read_anew("--jobs-file", files_.jobs, read_job_list, jobs_, warnings);
    read_anew("--traffic-file", files_.traffic, read_flow_list, flows_, warnings);
    return workload_on(fabric, jobs_, flows_, warnings);
}

}  // namespace ibweave
