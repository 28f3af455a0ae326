#pragma once

#include <cstdint>

namespace ibweave {

// FNV-1a, for values that are stored: std::hash may differ from one build to the next.
class StableHash {
public:
    void add(std::uint8_t byte) { value_ = (value_ ^ byte) * 0x100000001b3; }
    void add(std::uint64_t word) {
        for (unsigned shift = 0; shift < 64; shift += 8) add(static_cast<std::uint8_t>(word >> shift));
    }
    std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace ibweave
