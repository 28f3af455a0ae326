// How the steps of routing judge their own work.
#pragma once

#include "routing/balance/loads.h"

namespace ibweave {

// No routes to these hosts have a lower peak scaled load. `loads` only hints at where the bottleneck is.
double search_bound(const Problem& problem, const HostClass& hosts, const Loads& loads);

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

struct Quality {
    // Within this of the search bound, peak load gives way to bisection bandwidth.
    static constexpr double kNearBound = 1.09;

    double peak = 0;
    double bisection = 1;

    // Lower is better.
    double score(double bound) const;
};

}  // namespace ibweave
