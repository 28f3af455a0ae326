// The mean share of line rate that a flow gets when each host receives one flow, from a fixed sample of such
// permutations.
#pragma once

#include <vector>

#include "routing/trees/routes.h"

namespace ibweave {

class BandwidthSample {
public:
    // Hosts paired at random.
    static BandwidthSample of_bisections(const Problem& problem, const HostClass& hosts);
    // Each of `hosts` receives from the one a fixed distance before it in `order`, whose gaps do not count.
    static BandwidthSample of_shifts(const Problem& problem, const HostClass& hosts,
                                     std::vector<EndpointId> order);

    double bandwidth(const Routes& routes) const;

private:
    struct Flow {
        SwitchId from;
        SwitchId to;
        Lid lid;
    };

    static double total_bandwidth(const Routes& routes, const std::vector<Flow>& flows);

    std::vector<std::vector<Flow>> permutations_;
};

}  // namespace ibweave
