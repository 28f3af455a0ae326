// Bytes that arrive over time, in constant memory: intervals merge in pairs as the run goes on.
#pragma once

#include "sim/result.h"
#include "sim/scenario.h"

namespace ibweave::sim {

class TimelineTally {
public:
    explicit TimelineTally(const Scenario& scenario);

    void add(std::uint32_t stream, bool is_hot, Tick arrival, unsigned bytes) {
        while (arrival >> width_bits_ >= kIntervals) merge();
        series_[is_hot ? 1 : 0][arrival >> width_bits_] += bytes;
        if (series_.size() > kGroups) series_[kGroups + stream][arrival >> width_bits_] += bytes;
    }

    Timeline until(Tick end);

private:
    static constexpr std::size_t kIntervals = 128, kGroups = 2, kMostStreams = 32;

    void merge();

    const Scenario& scenario_;
    unsigned width_bits_ = std::bit_width(4 * Scenario::kTicksPerPacket - 1);
    std::vector<std::array<std::uint64_t, kIntervals>> series_;  // victims, hot senders, then each stream
};

// The time from which the total, over a few intervals, never falls a tenth below `gbps`.
std::optional<double> settling_time_us(const Timeline& timeline, double gbps);

}  // namespace ibweave::sim
