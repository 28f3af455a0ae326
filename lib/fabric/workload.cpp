#include "fabric/workload.h"

#include <algorithm>

namespace ibweave {

std::vector<Rail> Job::rails() const {
    std::vector<Rail> all;
    for (const Server& server : servers) {
        all.resize(std::max(all.size(), server.adapters.size()));
        for (std::size_t rail = 0; rail < server.adapters.size(); ++rail) {
            if (server.adapters[rail] != kNone) all[rail].push_back(server.adapters[rail]);
        }
    }
    std::erase_if(all, [](const Rail& rail) { return rail.size() < 2; });
    return all;
}

Workload Workload::matched(const FabricMatch& match) const {
    Workload left = *this;
    for (Job& job : left.jobs) {
        for (Server& server : job.servers) {
            for (EndpointId& host : server.adapters) host = host == kNone ? host : match.endpoints[host];
        }
    }
    for (Flow& flow : left.flows)
        flow = {match.endpoints[flow.source], match.endpoints[flow.destination], flow.share};
    std::erase_if(left.flows,
                  [](const Flow& flow) { return flow.source == kNone || flow.destination == kNone; });
    return left;
}

double line_gbps(const Fabric& fabric, EndpointId host) {
    const Endpoint& port = fabric.endpoints()[host];
    return fabric.cable_of(fabric.channel_to(port)).rate.gbps();
}

double line_gbps(const Fabric& fabric, const Rail& rail) {
    double slowest = line_gbps(fabric, rail.front());
    for (const EndpointId host : rail) slowest = std::min(slowest, line_gbps(fabric, host));
    return slowest;
}

}  // namespace ibweave
