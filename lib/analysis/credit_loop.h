// The search for a cycle among lanes that wait for each other's buffers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

struct Lane {
    ChannelId channel = kNone;
    Vl vl{};
    bool operator==(const Lane&) const = default;
};

// Each lane waits for the next, and the last for the first. Empty when there is no loop.
using CreditLoop = std::vector<Lane>;

// One line: "R0" (0x...) port 2 VL0 -> "R1" (0x...) port 3 VL0 -> ...
std::string credit_loop_text(const Fabric& fabric, const CreditLoop& loop);

namespace analysis {

// Packets in `holder` wait for room in `wanted`. Each is a ChannelId, or a lane_number, as Grain says.
struct Wait {
    std::uint32_t holder = 0;
    std::uint32_t wanted = 0;
};

enum class Grain { Channels, Lanes };

inline constexpr unsigned kVlCount = 16;

inline std::uint32_t lane_number(Lane lane) {
    return lane.channel * kVlCount + raw(lane.vl);
}
inline Lane numbered_lane(std::uint32_t number) {
    return {number / kVlCount, static_cast<Vl>(number % kVlCount)};
}

// A short loop, if there is any. Asks for the far larger graph of lanes only if the channels have a cycle.
CreditLoop find_credit_loop(const Fabric& fabric, const std::function<std::vector<Wait>(Grain)>& waits);

}  // namespace analysis
}  // namespace ibweave
