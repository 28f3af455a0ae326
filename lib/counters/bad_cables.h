// Cables with errors of their own, and ports that only see the errors of others.
#pragma once

#include "counters/activity.h"

namespace ibweave::counters {

// The sample limit of rdma-core, for each counter.
inline constexpr std::uint64_t kErrorLimit = 10;

struct PortErrors {
    SideId side = kNone;  // of a cable, the one that has counted more
    double total = 0;
    double rise = 0;
    bool is_rising = false;
    bool is_only_stuck = false;  // all that speaks against it are counters at all ones
};

struct CableFindings {
    // Each worst first: those that rise by their rise, and then the others by their total.
    std::vector<PortErrors> bad;
    std::vector<PortErrors> old;       // over a limit, but without an error in a long interval
    std::vector<PortErrors> arriving;  // ports over a limit in errors that are not their cable's
};

CableFindings judge_cables(const Activity& activity);

// At both sides of the cable.
double rise_of(const Activity& activity, CableId cable, CounterKind kind);

// The cable's own, or else those that only arrive.
inline bool counts_errors(const CounterInfo& counter, bool of_own_errors) {
    return counter.kind != CounterKind::Traffic && (counter.kind == CounterKind::Arriving) != of_own_errors;
}

}  // namespace ibweave::counters
