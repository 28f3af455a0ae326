// All that is known of one fabric, and the one list of findings that follows from it.
#pragma once

#include <optional>

#include "analysis/verify/judgement.h"
#include "cabling/inspection.h"
#include "findings/partition_review.h"
#include "findings/running_jobs.h"

namespace ibweave {

// A command adds what it was given, in the order of these functions. The fabric must outlive it.
struct Account {
    // With the cabling, against the inferred shape.
    explicit Account(const Fabric& of_fabric);

    // `strict` is as for judge().
    void check(const Tables& tables, bool strict = false, unsigned threads = 0);
    // `tables` may be null.
    void diagnose(Sides sides, counters::Activity activity, const Tables* tables, std::vector<Job> jobs = {});
    void run(const Workload& workload, const Tables& tables);
    // The cabling against an earlier capture or a plan instead.
    void expect(std::string source, const Fabric& expected);

    // By topic, and in each the worst kind first.
    Findings findings() const;
    // No judgement fails, no port differs from partitions.conf, and nothing that was expected is absent.
    bool passes() const;

    const Fabric* fabric;
    cabling::Inspection inspection;
    std::optional<Verdict> verdict;
    // That of the tables. Without them, there is one only where no tables could change it.
    std::optional<Judgement> judgement;
    std::optional<PartitionReview> partitions;
    std::optional<counters::Diagnosis> counters;
    RunningJobs running;
    // Where these tables are to replace others, and a plan leads to them: the host pairs that go dark on the
    // way.
    std::optional<double> dark_pairs;

private:
    const cabling::Inspection& inferred() const { return inferred_ ? *inferred_ : inspection; }

    // What expect() has replaced. A slow cable or a missing rail slows a job even where it is expected.
    std::optional<cabling::Inspection> inferred_;
};

}  // namespace ibweave
