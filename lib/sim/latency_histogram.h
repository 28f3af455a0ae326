#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "sim/result.h"
#include "sim/scenario.h"

namespace ibweave::sim {

// Percentiles to within 0.4% in constant memory: a value is kept to its top eight bits.
class LatencyHistogram {
public:
    void add(Tick value) {
        const unsigned dropped_bits = std::bit_width(value >> kKeptBits);
        ++counts_[(dropped_bits << kKeptBits) + (value >> dropped_bits)];
        ++total_;
        highest_ = std::max(highest_, value);
    }

    LatencyHistogram joined_with(LatencyHistogram other) const {
        for (std::size_t i = 0; i < counts_.size(); ++i) other.counts_[i] += counts_[i];
        other.total_ += total_;
        other.highest_ = std::max(other.highest_, highest_);
        return other;
    }

    // For values in ticks.
    Latency tails(const Scenario& scenario) const {
        const auto at = [&](double share) { return scenario.microseconds(percentile(share)); };
        return {at(0.5), at(0.9), at(0.99), at(0.999), scenario.microseconds(highest_)};
    }
    // The value that this share of the samples does not pass; 0 when there are none.
    double percentile(double share) const {
        const double wanted = std::ceil(share * total_);
        std::uint64_t seen = 0;
        std::size_t bucket = 0;
        while ((seen += counts_[bucket]) < wanted) ++bucket;
        const double width = std::ldexp(1, bucket >> kKeptBits);
        return std::min<double>((bucket % (1U << kKeptBits)) * width + (width - 1) / 2, highest_);
    }

private:
    static constexpr unsigned kKeptBits = 8;

    std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>((65 - kKeptBits) << kKeptBits);
    std::uint64_t total_ = 0;
    Tick highest_ = 0;
};

}  // namespace ibweave::sim
