// Why a job is slow: its causes in order, and whether to look at a node or at the fabric. The rules are our
// own.
#pragma once

#include "analysis/metrics/job_bandwidth.h"
#include "cabling/inspection.h"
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

struct RunningJobs;

// By job, from what the jobs get. `inspection` is against the inferred shape. `diagnosis` may be null.
std::vector<JobVerdict> judge_jobs(const Fabric& fabric, const cabling::Inspection& inspection,
                                   const RunningJobs& running, const counters::Diagnosis* diagnosis);

// From its sending end to its receiving one.
std::pair<CableEnd, CableEnd> ends_of(const Fabric& fabric, Way way);
std::string way_name(const Fabric& fabric, Way way);

}  // namespace ibweave
