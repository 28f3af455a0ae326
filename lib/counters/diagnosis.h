// All that the counters say of a fabric, and the words for it.
#pragma once

#include "counters/bad_cables.h"
#include "counters/roots.h"
#include "fabric/finding.h"

namespace ibweave::counters {

// The fabric must outlive it.
struct Diagnosis {
    // `tables` may be null.
    Diagnosis(Sides of_sides, Activity of_activity, const ForwardingTables* tables,
              std::vector<Job> of_jobs = {});

    Findings findings() const;
    bool has_bad_cables() const {
        return !cables.bad.empty() || !cables.down_ports.empty() || !cables.sums.empty();
    }
    bool has_findings() const { return has_bad_cables() || !roots.empty(); }
    // Neither cables nor congestion could be judged.
    bool tells_nothing() const { return !cables.were_judged && !activity.has_rates(); }
    // "2 bad cables and 1 root of congestion"
    std::string headline() const;
    // What has been left out, and what cannot be known.
    std::vector<std::string> caveats() const;
    // "waits 40% of the time, 55% busy; 9,000 ticks in all, about 2.1 s"
    std::string wait_words(SideId side) const;
    // All that have a counter, each once: as the three lists below have them, and then the others.
    std::vector<SideId> ports_by_waiting() const;
    const std::vector<SideId>& waiting_most() const {
        return waiting_now.empty() ? waited_in_all : waiting_now;
    }

    Sides sides;
    Activity activity;
    std::vector<Job> jobs;
    bool had_tables;
    CableFindings cables;
    std::vector<Root> roots;
    std::vector<RootJobs> jobs_by_root;
    // Each the worst first: by the share of the interval, and by the seconds in all. Trifles are left out.
    std::vector<SideId> waiting_now, waited_in_all;
    std::vector<SideId> stuck_waits;
    std::vector<double> seconds_waited;  // by side, in all
};

// Whether any port waits: only then can routes matter.
bool may_have_roots(const Activity& activity);

// "rates over 10 s, by their own times"
std::string interval_words(const Activity& activity);
// "1,200 symbol errors (300 new), 2 link failures"
std::string error_words(const PortActivity& port, bool of_own_errors);
// Those of both sides.
std::string cable_error_words(const Activity& activity, SideId side);
// "hot host "node07" (0x...)", "hot cable"
std::string root_title(const Sides& sides, const Root& root);
// "99% busy; its tree has 7 waiting ports, 4 at hosts; ..."
std::string root_evidence(const Sides& sides, const Activity& activity, const Root& root);
// Whether routing can help, and what can.
std::string root_cure(const Root& root);
// The title, the port and the evidence.
std::string root_words(const Sides& sides, const Activity& activity, const Root& root);

}  // namespace ibweave::counters
