// The thresholds by which routing trades one aim against another. Changing one changes tables.
#pragma once

#include <array>

namespace ibweave {

struct Tuning {
    // Choosing among strategies. Each is a peak load over the search bound.
    double at_bound = 1.0001;
    double formula_close_enough = 1.04;
    double formula_close_enough_if_costly = 1.25;
    double close_enough = 1.10;
    double close_enough_if_costly = 1.5;
    double formula_discount = 0.9;
    // Within this of the search bound, peak load gives way to bandwidth.
    double near_bound = 1.09;
    // Above this, the log says that a second VL could help.
    double worth_layers = 1.05;

    // The price of a channel when routes may detour. The base keeps routes short while the fabric is idle.
    // The steep term sets in at this times the usual load, and its power rises from round to round.
    float base_price = 0.1F;
    float steep_from = 1.3F;
    unsigned first_power = 2;
    unsigned last_power = 12;
    unsigned power_for_new_hosts = 6;
    // Added to a price, as a share of it, where a port's other LIDs take the same way.
    float overlap_surcharge = 0.5F;

    // Lowering the peak: how far below it a pass aims, as a share of it.
    double detour_step = 0.04;
    double step_near_bound = 0.02;
    double finest_step = 0.004;
    // A pass that gains less than this share of its aim halves the step.
    double least_gain = 0.25;
    // A move may add this many hops, to a route shorter than `longest_detoured`. Longer ones are near the hop
    // limit, which a move would have to check for all switches behind it.
    unsigned hops_added = 2;
    unsigned longest_detoured = 12;

    // The search bound looks for a bottleneck among the channels above each of these shares of the peak.
    std::array<double, 4> busy_shares{0.0, 0.3, 0.6, 0.85};

    bool operator==(const Tuning&) const = default;
};

}  // namespace ibweave
