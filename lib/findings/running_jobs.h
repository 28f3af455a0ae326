// What each running job gets, and the verdict on it.
#pragma once

#include "findings/job_causes.h"

namespace ibweave {

struct RunningJobs {
    RunningJobs() = default;
    // As for judge_jobs(). `diagnosis` must have been given the same jobs.
    RunningJobs(const Fabric& fabric, const cabling::Inspection& inspection, const Tables& tables,
                const Workload& workload, const counters::Diagnosis* diagnosis);

    Findings findings() const;
    // "job 7 (0.50), job 9 (0.25)", each with its load in times the link's rate. Empty if the job has the
    // link to itself.
    std::string sharing_words(const PatternService& pattern, Way way, std::size_t job) const;

    std::vector<Job> jobs;
    PatternService ring, all_to_all;  // without meaning unless it knows the routes
    bool knows_routes = true;
    std::vector<JobVerdict> verdicts;
    std::vector<std::string> unchecked;  // each completes "Not checked: "
};

}  // namespace ibweave
