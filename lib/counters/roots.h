// Tells the roots of congestion from the ports that only wait for them. The rule is our own: a root is a port
// near line rate while ports that can feed it wait, unless one that does not wait accounts for its traffic.
#pragma once

#include "counters/flow_view.h"
#include "fabric/workload.h"

namespace ibweave::counters {

struct Root {
    enum class Kind {
        HotHost,   // more is sent to one host than its link takes, which no routing can cure
        SlowHost,  // it takes less than its link brings
        HotCable,  // flows to several hosts meet, which other routes may part
    };

    SideId port = kNone;
    Kind kind = Kind::HotCable;
    EndpointId host = kNone;  // the hot or slow one
    bool is_sure = true;      // otherwise other full ports of its switch fit the counters as well

    // Only for the worst kMostTrees.
    std::vector<SideId> tree{};         // the ports that wait for it, the nearest first
    std::vector<EndpointId> senders{};  // the hosts among those
    // Hosts not behind the root, with a route through the tree. It takes tables to tell.
    std::vector<EndpointId> victims{};
    double victim_gbps = 0;  // at least this much traffic waits in the tree, and crosses no root
    double lost_gbps = 0;    // the time that its ports wait, at their rates

    bool has_victims(const Sides& sides) const;
};

inline constexpr std::size_t kMostTrees = 100;

// The worst first.
std::vector<Root> find_roots(const FlowView& view);

// Indices of jobs.
struct RootJobs {
    std::vector<std::size_t> causing;  // may send through the root
    std::vector<std::size_t> held_up;  // the others with a sender in its tree
};

RootJobs jobs_at(const FlowView& view, const Root& root, const std::vector<Job>& jobs);

}  // namespace ibweave::counters
