#pragma once

#include "routing/trees/routes.h"

namespace ibweave {

// The mean bandwidth of a flow when hosts pair up at random, from a fixed sample of pairings.
class BisectionSample {
public:
    BisectionSample(const Problem& problem, const HostClass& hosts);
    double bandwidth(const Routes& routes) const;

private:
    struct Flow {
        SwitchId from;
        SwitchId to;
        Lid lid;
    };
    std::vector<std::vector<Flow>> pairings_;
};

}  // namespace ibweave
