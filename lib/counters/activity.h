// What the ports have done, as far as their counters can be trusted: totals, rises and rates.
#pragma once

#include "fabric/port_counters.h"

namespace ibweave::counters {

// Shares of a port's time. The figures are ours.
inline constexpr double kFull = 0.85, kWaiting = 0.05, kIdle = 0.01;

// A poller clears a counter of 32 bits only past three quarters, so a rise of a quarter may have filled it.
inline constexpr std::uint64_t kMayHaveFilled = 1U << 30;

enum class Doubt : std::uint8_t {
    None,
    Absent,
    Stuck,    // at all ones, so the value is a lower bound
    Cleared,  // between the samples, so the value is a lower bound
    Absurd,   // more than the link can do, so the value is 0
};

struct Count {
    std::uint64_t value = 0;
    Doubt doubt = Doubt::Absent;

    bool is_exact() const { return doubt == Doubt::None; }
};

struct PortActivity {
    ByCounter<Count> total{};
    ByCounter<Count> rise{};
    double seconds = 0;  // of the rises; 0 if that is not known
    std::optional<std::uint8_t> tick{};

    // Shares of that time, only from exact rises. Where its own data is not known, the far end's stands in.
    std::optional<double> busy{};
    std::optional<double> waiting{};
    bool has_filled_wait = false;  // it has waited for longer than the counter can tell

    bool waits() const { return waiting >= kWaiting || has_filled_wait; }
};

struct Activity {
    enum class Interval {
        None,      // one sample
        Unknown,   // two, but no time between them
        Given,     // by the caller
        Stated,    // in the samples
        Files,     // between their files' times
        Ibdiagnet  // its own pause
    };

    ListBy<SideId, PortActivity> ports{};
    Interval interval = Interval::None;
    double seconds = 0;  // the ports' median

    // The totals of ports without a cable, and of kAllPorts.
    std::map<PortKey, PortActivity> uncabled{};
    bool lists_only_errors = false;  // so a port without counters has none worth listing

    bool has_rises() const { return interval != Interval::None; }
    bool has_rates() const { return seconds > 0; }
};

// With ibdiagnet's own deltas, if it has them.
Activity activity_in(const Sides& sides, const CounterSample& sample, std::optional<double> seconds = {});
// Throws Error if the samples state that `later` is the earlier.
Activity activity_between(const Sides& sides, const CounterSample& earlier, const CounterSample& later,
                          std::optional<double> seconds = {});
// For a caller that has the rises and their seconds. Doubts the absurd ones.
void derive_rates(const Sides& sides, Activity& activity);

}  // namespace ibweave::counters
