#pragma once

#include <optional>

#include "testbed/recorded_sweep.h"

namespace ibweave {

struct TimeToHeal {
    double seconds = 0;
    std::size_t blocks = 0;  // acknowledged by then
    double floor_seconds =
        0;  // what those take at the pace of ibsim, with no time to find or compute anything
};

// From the fault to the acknowledgement after which each host pair that it broke has had a route again. It
// replays the blocks of `after` on the tables of `before`. Nothing if some pair never gets one.
std::optional<TimeToHeal> time_to_heal(const RecordedSweep& before, const RecordedSweep& after,
                                       std::chrono::steady_clock::time_point fault);

}  // namespace ibweave
