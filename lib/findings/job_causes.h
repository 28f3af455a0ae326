// Why a job is slow: its causes in order, and whether to look at a node or at the fabric. The rules are our
// own.
#pragma once

#include "analysis/metrics/job_bandwidth.h"
#include "counters/diagnosis.h"
#include "fabric/finding.h"

namespace ibweave {

struct Cause {
    // In the order in which to look at them.
    enum class Kind { NoRoute, SlowLink, Rails, BadCable, SlowHost, Neighbour, Routes };

    Kind kind = Kind::Routes;
    bool is_at_node = false;  // so the job runs well without that server
    std::string words;
};

struct JobVerdict {
    enum class Place { Node, Fabric, Unknown, Nowhere };

    Place place = Place::Nowhere;  // that of the first cause
    std::vector<Cause> causes{};

    // "NODE: ..." with the first cause.
    std::string headline() const;
};

struct RunningJobs {
    RunningJobs() = default;
    // `diagnosis` may be null. It must have been given the same jobs.
    RunningJobs(const Fabric& fabric, const Tables& tables, const Workload& workload,
                const counters::Diagnosis* diagnosis);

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

// From its sending end to its receiving one.
std::pair<CableEnd, CableEnd> ends_of(const Fabric& fabric, Way way);
std::string way_name(const Fabric& fabric, Way way);

}  // namespace ibweave
