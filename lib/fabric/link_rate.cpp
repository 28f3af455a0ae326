#include "fabric/link_rate.h"

#include <fmt/format.h>
#include <strings.h>

#include <array>

#include "fabric/ids.h"

namespace ibweave {
namespace {

struct SpeedFacts {
    std::string_view name;
    double gbps_at_1x;
};

constexpr std::array<SpeedFacts, 10> kSpeeds{{{"SDR", 2},
                                              {"DDR", 4},
                                              {"QDR", 8},
                                              {"FDR10", 10},
                                              {"FDR", 13.64},
                                              {"EDR", 25},
                                              {"HDR", 50},
                                              {"NDR", 100},
                                              {"XDR", 200},
                                              {"??", 0}}};

}  // namespace

SignallingRate LinkRate::counted_speed() const {
    if (is_known()) return speed;
    return weighed_as == SignallingRate::Unknown ? SignallingRate::Ndr : weighed_as;
}

double LinkRate::gbps() const {
    return width * kSpeeds[raw(counted_speed())].gbps_at_1x;
}

std::string LinkRate::name() const {
    return fmt::format("{}x{}", width, speed_name(speed));
}

std::string_view speed_name(SignallingRate speed) {
    return kSpeeds[raw(speed)].name;
}

std::optional<SignallingRate> speed_named(std::string_view name) {
    for (std::size_t i = 0; i < kSpeeds.size(); ++i) {
        const std::string_view known = kSpeeds[i].name;
        if (name.size() == known.size() && strncasecmp(name.data(), known.data(), known.size()) == 0) {
            return static_cast<SignallingRate>(i);
        }
    }
    return std::nullopt;
}

}  // namespace ibweave
