// The middle one of some figures.
#pragma once

#include <algorithm>
#include <vector>

namespace ibweave {

// Of an even number, the higher of the two in the middle. There is at least one.
inline double median(std::vector<double> values) {
    const auto middle = values.begin() + values.size() / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace ibweave
