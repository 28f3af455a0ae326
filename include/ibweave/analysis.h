// Judges any engine's tables, by code that shares nothing with the engines. Any number of threads may make
// these calls at once. Pairs are ordered pairs of hosts.
#pragma once

#include "ibweave/tables.h"

namespace ibweave::v1 {

struct Verdict {
    bool safe = false;     // when `ibweave verify` would exit with 0
    std::string headline;  // for people
    std::uint64_t unreachable_pairs = 0;
    bool can_deadlock = false;       // host traffic, on some mix of SLs
    double peak_load = 0;            // the pairs whose routes cross the busiest link between switches
    double load_bound = 0;           // no tables have a lower peak
    double bisection_bandwidth = 0;  // the mean share of line rate when hosts are paired at random
};

// Faults of the tables are its result, and no failure.
Verdict verify(const Tables& tables);

// Switches and hosts are matched by GUID, so a new LID is no change.
struct Comparison {
    bool same = false;                  // in cables and in all tables
    std::uint64_t changed_entries = 0;  // for hosts' LIDs
    std::uint64_t rerouted_pairs = 0;   // arrive before and after, by other cables
    std::uint64_t lost_pairs = 0;
    std::uint64_t restored_pairs = 0;
};

Comparison compare(const Tables& before, const Tables& after);

// Switches may take the entries of a stage in any order, once they have all taken the stage before.
struct Stage {
    struct Entry {
        std::uint64_t switch_guid = 0;
        std::uint16_t lid = 0;
        unsigned port = 0;  // 255 drops the packets
    };

    std::vector<Entry> entries;
    bool sends_sl2vl = false;  // then it has no entries, and sets all SL2VL tables to those after
};

struct UpdatePlan {
    std::vector<Stage> stages;
    double dark_pairs = 0;  // arrived before, and may be lost for a moment
};

// The plan has been checked: no mix of a stage's old and new entries has a loop or can deadlock. Its LIDs are
// those of `after`. Throws Error if `after` is not safe, or no plan is.
UpdatePlan plan_update(const Tables& before, const Tables& after);

}  // namespace ibweave::v1
