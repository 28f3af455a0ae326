// The search for a cycle among channel VLs that wait for each other's buffers.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

struct ChannelVl {
    ChannelId channel = kNone;
    Vl vl{};
    bool operator==(const ChannelVl&) const = default;
};

// Each channel VL waits for the next, and the last for the first. Empty when there is no loop.
using CreditLoop = std::vector<ChannelVl>;

// One line: "R0" (0x...) port 2 VL0 -> "R1" (0x...) port 3 VL0 -> ...
std::string credit_loop_text(const Fabric& fabric, const CreditLoop& loop);

namespace analysis {

// Packets in `holder` wait for room in `wanted`. Each is a ChannelId, or a channel_vl_number, as Grain says.
struct Wait {
    std::uint32_t holder = 0;
    std::uint32_t wanted = 0;
};

enum class Grain { Channels, ChannelVls };

inline constexpr unsigned kVlCount = 16;

inline std::uint32_t channel_vl_number(ChannelVl channel_vl) {
    return channel_vl.channel * kVlCount + raw(channel_vl.vl);
}
inline ChannelVl numbered_channel_vl(std::uint32_t number) {
    return {ChannelId(number / kVlCount), static_cast<Vl>(number % kVlCount)};
}

// Depth first; kNone if there is no cycle. next(node, cursor) gives a node's neighbours one by one and then
// kNone, keeping its place in `cursor`, which starts at 0.
template <class Next>
std::uint32_t find_node_on_cycle(std::size_t size, const Next& next) {
    enum State : std::uint8_t { Unseen, Open, Closed };
    std::vector<State> states(size, Unseen);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> stack;  // node and cursor
    for (std::uint32_t root = 0; root < size; ++root) {
        if (states[root] != Unseen) continue;
        states[root] = Open;
        for (stack.emplace_back(root, 0); !stack.empty();) {
            auto& [node, cursor] = stack.back();
            const std::uint32_t neighbour = next(node, cursor);
            if (neighbour == kNone) {
                states[node] = Closed;
                stack.pop_back();
            } else if (states[neighbour] == Open) {
                return neighbour;
            } else if (states[neighbour] == Unseen) {
                states[neighbour] = Open;
                stack.emplace_back(neighbour, 0);
            }
        }
    }
    return kNone;
}

// A short loop, if there is any.
CreditLoop loop_among_vls(const Fabric& fabric, const std::vector<Wait>& waits);
// The same, but asks for the far larger graph of channel VLs only if the channels have a cycle.
CreditLoop find_credit_loop(const Fabric& fabric, const std::function<std::vector<Wait>(Grain)>& waits);

}  // namespace analysis
}  // namespace ibweave
