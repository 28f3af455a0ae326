// Counts the pairs whose packets do not arrive, and says why.
#pragma once

#include "analysis/verify/route_tree.h"
#include "analysis/verify/verify.h"

namespace ibweave::analysis {

class Losses {
public:
    // Hosts that the partitions keep apart lose nothing. They may be null.
    Losses(const Fabric& fabric, const ForwardingTables& tables, const Partitions* partitions);

    // Safe from many threads, each with a LID of its own.
    void count(const RouteTree& tree);
    // Fills in the lost pairs, their problems, and what is cut off or unaddressed.
    void report(Verdict& verdict) const;

private:
    struct Lost {
        unsigned pairs = 0;
        unsigned looping = 0;
        EndpointId first_source = kNone;
    };
    void report(const std::vector<Lost>& by_lid, TrafficVerdict& verdict) const;

    const Fabric& fabric_;
    const ForwardingTables& tables_;
    const Partitions* partitions_;
    std::vector<std::size_t> component_sizes_;
    std::vector<Lost> hosts_, management_;  // by LID
};

}  // namespace ibweave::analysis
