#include "formats/port_codes.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "fabric/ids.h"

namespace ibweave {
namespace {

constexpr std::pair<std::uint8_t, unsigned> kWidthCodes[]{{12, 8}, {8, 4}, {4, 2}, {2, 16}, {1, 1}};

}  // namespace

std::uint8_t width_of_code(std::uint64_t code) {
    for (const auto& [width, bit] : kWidthCodes) {
        if ((code & bit) != 0) return width;
    }
    return LinkRate{}.width;
}

SignallingRate speed_of_codes(std::uint64_t code, std::uint64_t extended_code) {
    if (const unsigned step = std::bit_width(extended_code & 15); step > 0) {
        return static_cast<SignallingRate>(raw(SignallingRate::Fdr) + step - 1);
    }
    return static_cast<SignallingRate>(std::bit_width((code & 7) >> 1));
}

std::uint8_t vls_of_code(std::uint64_t code) {
    return code >= 5 ? kMaxDataVls : 1U << (std::max<std::uint64_t>(code, 1) - 1);
}

unsigned width_code(std::uint8_t width) {
    for (const auto& [least, bit] : kWidthCodes) {
        if (width >= least) return bit;
    }
    return 0;
}

unsigned speed_code(SignallingRate speed) {
    return 1U << raw(std::min(speed, SignallingRate::Qdr));
}

unsigned extended_speed_code(SignallingRate speed) {
    return speed < SignallingRate::Fdr ? 0 : 1U << (raw(speed) - raw(SignallingRate::Fdr));
}

unsigned vls_code(std::uint8_t vls) {
    return vls >= kMaxDataVls ? 5 : std::bit_width(vls);
}

}  // namespace ibweave
