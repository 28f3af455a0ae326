#pragma once

#include <cstdint>

namespace ibweave::sim {

// For the choices made at every hop, where Shuffler's division and large state would show in the run time.
// A linear congruential generator with Knuth's MMIX constants, of which only the top half is used.
class QuickRandom {
public:
    explicit QuickRandom(std::uint64_t seed) : state_(seed) {}

    std::uint32_t below(std::uint32_t limit) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return (state_ >> 32) * limit >> 32;
    }

private:
    std::uint64_t state_;
};

}  // namespace ibweave::sim
