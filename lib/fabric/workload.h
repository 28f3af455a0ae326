// The traffic that is known to run on a fabric, in its indices.
#pragma once

#include <string>
#include <vector>

#include "fabric/fabric_match.h"

namespace ibweave {

struct Server {
    std::string name;  // as the scheduler has it; untrusted
    // By rail, or kNone; each has a LID. Where the server has lost an adapter, another of its own stands in.
    std::vector<EndpointId> adapters;
    bool operator==(const Server&) const = default;
};

// The adapters that talk to each other, in the order of the job's ring.
using Rail = std::vector<EndpointId>;

struct Job {
    std::string name;  // untrusted
    std::vector<Server> servers;

    // Those that have two adapters or more.
    std::vector<Rail> rails() const;
    bool operator==(const Job&) const = default;
};

// Between two hosts that have LIDs.
struct Flow {
    EndpointId source = kNone;
    EndpointId destination = kNone;
    double share = 1;  // of the source's line rate
    bool operator==(const Flow&) const = default;
};

// All jobs run the same pattern at once, each within its rails. The listed flows run beside either.
enum class JobPattern { Ring, AllToAll };

struct Workload {
    std::vector<Job> jobs{};
    std::vector<Flow> flows{};

    // Less the hosts that another fabric lacks, in its indices.
    Workload matched(const FabricMatch& match) const;
    bool operator==(const Workload&) const = default;
};

double line_gbps(const Fabric& fabric, EndpointId host);
// A collective keeps the pace of its slowest adapter.
double line_gbps(const Fabric& fabric, const Rail& rail);

}  // namespace ibweave
