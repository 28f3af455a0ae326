// Lowers the peak load by moving single entries whose route crosses a busy channel. Whole trees are too
// coarse for that, and moving more than these entries costs bisection bandwidth.
#pragma once

#include "routing/balance/loads.h"

namespace ibweave {

struct PeakLimits {
    double bound = 0;        // a lower bound on the peak scaled load
    double good_enough = 0;  // stop at this peak scaled load
    bool detours = false;    // whether a route may grow longer
    // Whether rounds with detours made the routes, and so left the peak only a little above the rest.
    bool is_levelled = false;
    // If given, entries that equal these stay as they are.
    const ForwardingTables* keep = nullptr;
    bool keeps_first_lids = false;
    bool moves_nothing = false;
};

// `loads` are those of `hosts`, and stay so.
Quality lower_peak(Routes& routes, const HostClass& hosts, Loads& loads, const PeakLimits& limits);

}  // namespace ibweave
