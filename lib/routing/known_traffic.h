// One pattern of a workload, by destination: the form in which forwarding tables can serve it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "fabric/workload.h"
#include "graph/switch_graph.h"
#include "routing/destination.h"

namespace ibweave {

// The weight that fills the fastest link between switches. Weights are whole numbers, so sums are exact.
inline constexpr double kFullLink = 1 << 26;

struct Sender {
    SwitchId at = kNone;
    double weight = 0;
};

// Tells an inflow from all others, in any fabric that has its hosts.
using InflowMark = std::uint64_t;

// What one job, or one listed flow, sends to one host.
struct Inflow {
    std::uint32_t owner = 0;  // jobs first, then the listed flows
    InflowMark mark = 0;
    std::uint32_t first_sender = 0;
    std::uint32_t sender_count = 0;
};

// Known traffic goes to a port's first LID.
struct Sink {
    Destination to;
    std::vector<Inflow> inflows;
};

class KnownTraffic {
public:
    KnownTraffic(const SwitchGraph& graph, const Workload& workload, JobPattern pattern);

    // In order of endpoint.
    const std::vector<Sink>& sinks() const { return sinks_; }
    // Those on the sink's own switch are among them, and cross no link.
    std::span<const Sender> senders(const Inflow& inflow) const {
        return std::span(senders_).subspan(inflow.first_sender, inflow.sender_count);
    }
    // From `least` up to below `limit`.
    bool has_senders_between(double least, double limit) const;
    // By owner: what it sends in all.
    const std::vector<double>& offered() const { return offered_; }

private:
    std::vector<Sink> sinks_;
    std::vector<Sender> senders_;
    std::vector<double> offered_;
};

}  // namespace ibweave
