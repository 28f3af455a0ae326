#include "base/dealing.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ibweave {

double total_capacity(const CableCounts& cables) {
    double total = 0;
    for (const auto& [capacity, count] : cables) total += capacity * count;
    return total;
}

double level_when_dealt(double items, const CableCounts& cables) {
    constexpr double kRounding = 1e-9;
    for (double level = items / total_capacity(cables);;) {
        double room = 0, next = std::numeric_limits<double>::max();
        for (const auto& [capacity, count] : cables) {
            const double each = std::floor(level * capacity * (1 + kRounding));
            room += each * count;
            next = std::min(next, (each + 1) / capacity);
        }
        if (room >= items) return level;
        level = next;
    }
}

}  // namespace ibweave
