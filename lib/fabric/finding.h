// What is wrong with a fabric, its tables, its counters or its jobs. Every command and the page show a part
// of one list of these.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/counts.h"

namespace ibweave {

enum class Topic { Routes, Partitions, Cabling, Counters, Jobs, Change };

enum class FindingKind {
    Verdict,
    PkeyDifferences,
    UnjoinedParts,
    InactiveCables,
    SwappedCables,
    MovedCables,
    SuspectCables,
    MissingCables,
    MissingUplinks,
    SlowCables,
    MissingRails,
    CrossedRails,
    StraySwitches,
    UnexpectedCables,
    LoopedCables,
    AbsentSwitches,
    AbsentHosts,
    AbsentCables,
    SlowedCables,
    ExtraCables,
    ExtraHosts,
    BadCables,
    DownPorts,
    ErrorsInSums,
    Roots,
    SlowedJobs,
    DarkPairs,
};

// As JSON and the page's anchors have it: "slow_cables".
std::string_view key_of(FindingKind kind);

// All the faults of one kind.
struct Finding {
    // The first names the fault, and any others give its details.
    using Lines = std::vector<std::string>;

    Topic topic = Topic::Cabling;
    FindingKind kind = FindingKind::Verdict;
    std::size_t count = 1;
    std::string title;            // "2 slow cables"
    std::vector<Lines> faults{};  // the worst first; printable
};

using Findings = std::vector<Finding>;

// Adds one finding for all the items, if there are any. `lines_of` words one.
template <class Items, class Words>
void add_finding(Findings& findings, Topic topic, FindingKind kind, const Items& items, std::string_view one,
                 std::string_view many, const Words& lines_of) {
    if (items.empty()) return;
    findings.push_back({topic, kind, items.size(), counted(items.size(), one, many)});
    for (const auto& item : items) findings.back().faults.push_back({lines_of(item)});
}

}  // namespace ibweave
