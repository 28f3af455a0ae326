#pragma once

#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace ibweave {

// Random choices that are the same on every platform, which std::shuffle and the distributions are not.
class Shuffler {
public:
    explicit Shuffler(std::uint64_t seed) : engine_(seed) {}

    std::size_t below(std::size_t limit) { return engine_() % limit; }

    // 0 to count - 1, in random order.
    template <class Number = unsigned>
    std::vector<Number> permutation(std::size_t count) {
        std::vector<Number> order(count);
        std::iota(order.begin(), order.end(), Number{0});
        for (std::size_t left = count; left > 1; --left) std::swap(order[left - 1], order[below(left)]);
        return order;
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace ibweave
