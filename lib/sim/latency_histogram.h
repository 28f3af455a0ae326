#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

namespace ibweave::sim {

// Percentiles to within 0.4% in constant memory: a value is kept to its top eight bits.
class LatencyHistogram {
public:
    void add(std::uint32_t value) {
        const unsigned dropped_bits = std::bit_width(value >> kKeptBits);
        ++counts_[(dropped_bits << kKeptBits) + (value >> dropped_bits)];
        ++total_;
        highest_ = std::max(highest_, value);
    }

    std::uint32_t highest() const { return highest_; }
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

    std::vector<std::uint64_t> counts_ = std::vector<std::uint64_t>((33 - kKeptBits) << kKeptBits);
    std::uint64_t total_ = 0;
    std::uint32_t highest_ = 0;
};

}  // namespace ibweave::sim
