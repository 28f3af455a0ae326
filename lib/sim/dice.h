#pragma once

#include <cstdint>
#include <random>
#include <utility>
#include <vector>

namespace ibweave {

// The standard distributions and std::shuffle differ between libraries; these give one result everywhere.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint32_t below(std::uint32_t bound) { return (engine_() >> 32) * bound >> 32; }
    double fraction() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

    template <class Item>
    void shuffle(std::vector<Item>& items) {
        for (std::size_t left = items.size(); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace ibweave
