#pragma once

#include <endian.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace ibweave {

// FNV-1a, for values that are stored: std::hash may differ from one build to the next.
class StableHash {
public:
    void add(std::uint8_t byte) { value_ = (value_ ^ byte) * kPrime; }
    void add(std::uint64_t word) {
        for (unsigned shift = 0; shift < 64; shift += 8) add(static_cast<std::uint8_t>(word >> shift));
    }
    // Eight bytes to a product, which is as many times faster. The shift lets the high ones reach the rest.
    void add(std::span<const std::byte> bytes) {
        for (std::uint64_t word; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
            std::memcpy(&word, bytes.data(), sizeof word);
            value_ = (value_ ^ le64toh(word)) * kPrime;
            value_ ^= value_ >> 32;
        }
        for (const std::byte byte : bytes) add(std::to_integer<std::uint8_t>(byte));
    }
    std::uint64_t value() const { return value_; }

private:
    static constexpr std::uint64_t kPrime = 0x100000001b3;
    std::uint64_t value_ = 0xcbf29ce484222325;
};

}  // namespace ibweave
