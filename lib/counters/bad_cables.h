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

// Errors of a cable's own that belong to no cable of the fabric.
struct UnplacedErrors {
    CableEnd
        at{};  // a port that is down, or kAllPorts for what a switch's sum has beyond its ports' own counts
    PortActivity errors{};
};

struct CableFindings {
    // Each worst first: those that rise by their rise, and then the others by their total.
    std::vector<PortErrors> bad;
    std::vector<PortErrors> old;       // over a limit, but without an error in a long interval
    std::vector<PortErrors> arriving;  // ports over a limit in errors that are not their cable's
    std::vector<PortErrors> downed;  // over the limit only in their total of link failures, as after reboots
    std::vector<UnplacedErrors> down_ports, sums;
    std::size_t without_counters = 0;  // cables that have no counter of errors at either end
    bool were_judged = false;          // false if no counter of errors was given
};

CableFindings judge_cables(const Sides& sides, const Activity& activity);

// At both sides of the cable.
double rise_of(const Activity& activity, CableId cable, CounterKind kind);

// The cable's own, or else those that only arrive.
inline bool counts_errors(const CounterInfo& counter, bool of_own_errors) {
    return counter.kind != CounterKind::Traffic && (counter.kind == CounterKind::Arriving) != of_own_errors;
}

}  // namespace ibweave::counters
