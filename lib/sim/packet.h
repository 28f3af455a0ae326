#pragma once

#include "sim/links.h"

namespace ibweave::sim {

using PacketId = std::uint32_t;

// All that one host sends to another: a queue pair.
struct FlowId {
    Lid source = kNoLid;
    Lid destination = kNoLid;

    std::uint32_t key() const { return std::uint32_t{raw(source)} << 16 | raw(destination); }
};

struct alignas(32) Packet {
    PacketId next = kNone;
    std::uint32_t stream = 0;
    std::uint32_t message = 0;      // for the source's own use
    std::uint32_t switch_note = 0;  // for the switches' own use
    std::uint32_t left_host = 0;    // the low half of the time
    ChannelVlId held_in = kNone;    // the buffer that it has a place in; kNone once it is gone
    FlowId flow{};
    std::uint16_t bytes : 15 = 0;
    std::uint16_t is_marked : 1 = 0;  // as having met congestion
    Sl sl{};
    std::uint8_t hops = 0;
};

}  // namespace ibweave::sim
