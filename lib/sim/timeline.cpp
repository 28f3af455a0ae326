#include "sim/timeline.h"

namespace ibweave::sim {

TimelineTally::TimelineTally(const Scenario& scenario)
    : scenario_(scenario),
      series_(kGroups +
              (scenario.traffic.streams.size() <= kMostStreams ? scenario.traffic.streams.size() : 0)) {}

void TimelineTally::merge() {
    ++width_bits_;
    for (auto& bytes : series_) {
        for (std::size_t i = 0; i < kIntervals; ++i)
            bytes[i] = 2 * i < kIntervals ? bytes[2 * i] + bytes[2 * i + 1] : 0;
    }
}

// What is left after the last whole interval joins it, since a sliver would only show noise.
Timeline TimelineTally::until(Tick end) {
    while (end >> width_bits_ >= kIntervals) merge();
    const std::size_t count = std::max<Tick>(end >> width_bits_, 1);
    Timeline timeline;
    for (std::size_t i = 1; i <= count; ++i)
        timeline.ends_us.push_back(
            scenario_.microseconds(i < count ? i << width_bits_ : std::max<Tick>(end, 1)));
    const auto gbps_of = [&](const auto& bytes) {
        std::vector<double> gbps;
        for (std::size_t i = 0; i < count; ++i) {
            const double length_us = timeline.ends_us[i] - (i > 0 ? timeline.ends_us[i - 1] : 0);
            gbps.push_back(8.0 * (bytes[i] + (i + 1 == count ? bytes[count] : 0)) / (1000 * length_us));
        }
        return gbps;
    };
    timeline.victims = gbps_of(series_[0]);
    timeline.hot = gbps_of(series_[1]);
    for (std::size_t i = kGroups; i < series_.size(); ++i) timeline.streams.push_back(gbps_of(series_[i]));
    return timeline;
}

std::optional<double> settling_time_us(const Timeline& timeline, double gbps) {
    constexpr std::size_t kWindow = 4;
    std::optional<double> settled;
    for (std::size_t end = timeline.ends_us.size(); end >= kWindow && gbps > 0; --end) {
        double sum = 0;
        for (std::size_t i = end - kWindow; i < end; ++i) sum += timeline.victims[i] + timeline.hot[i];
        if (sum < 0.9 * kWindow * gbps) break;
        settled = end > kWindow ? timeline.ends_us[end - kWindow - 1] : 0;
    }
    return settled;
}

}  // namespace ibweave::sim
