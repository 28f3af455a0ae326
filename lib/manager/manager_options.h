// The options that only a subnet manager has.
#pragma once

#include <chrono>

namespace ibweave {

// The manager has no clock: each event comes with its time.
using Time = std::chrono::steady_clock::time_point;

struct SendingOptions {
    bool is_staged = true;
    bool heals = true;      // on a trap, before discovery
    unsigned pause_ms = 0;  // between two stages, for the packets of the first to leave the switches
};

struct FlapLimits {
    unsigned count = 3;  // 0 suppresses nothing
    unsigned window_seconds = 600;
    unsigned quiet_seconds = 600;
};

}  // namespace ibweave
