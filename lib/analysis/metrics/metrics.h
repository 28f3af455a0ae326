// Figures of merit for a set of tables. They say how good the routes are; verify() says whether they work.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/verify/verify.h"

namespace ibweave {

// Hosts without a LID take no part, and a pair is split evenly over the destination's LIDs.
struct Metrics {
    // Ordered host pairs that arrive, by the number of switch-to-switch cables on their route.
    std::vector<double> pairs_by_hops;
    double mean_hops = 0;
    double stretch = 1;  // hops taken over shortest hops

    // Hosts paired at random, both ways: the mean rate of a flow, when each channel shares its own rate
    // evenly. 1 is line rate, the median of the hosts' cables.
    double bisection_bandwidth = 1;
    // The same when each host sends to the one a fixed distance after it in order of name.
    double shift_bandwidth = 1;
    unsigned shift_worst = 1;  // the most flows on one channel in any of those shifts

    ChannelId busiest = kNone;  // the first channel with the peak load, if any has load
    double load_bound = 0;      // no static tables have a lower peak load

    // With each load scaled by the fastest switch-to-switch rate over the channel's own.
    ChannelId busiest_by_speed = kNone;
    double peak_load_by_speed = 0;
    double load_bound_by_speed = 0;
    bool mixed_speeds = false;
};

// `verdict` is that of verify() on the same tables.
Metrics measure(const Fabric& fabric, const Tables& tables, const Verdict& verdict, unsigned threads = 0);

}  // namespace ibweave
