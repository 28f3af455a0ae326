// A peak load that no tables can beat, whether they can deadlock or not.
#pragma once

#include <limits>
#include <span>
#include <string>

#include "fabric/fabric.h"

namespace ibweave {

// In ordered host pairs on one channel. The search stops early on reaching `achieved`, the peak load of
// some tables that lose no pair, since nothing higher can be true.
double peak_load_bound(const Fabric& fabric, double achieved = std::numeric_limits<double>::infinity());

// The pairs that count, if not all.
struct Among {
    std::span<const unsigned> hosts{};  // by switch
    bool is_to_first_lids = false;
};

// The same for load divided by capacity. `capacities` is by channel, and positive between switches.
double peak_load_bound(const Fabric& fabric, std::span<const double> capacities,
                       double achieved = std::numeric_limits<double>::infinity(), const Among& among = {});

// "1.08 times the lower bound of 576", or "the lowest possible"
std::string against_bound_words(double peak, double bound);

}  // namespace ibweave
