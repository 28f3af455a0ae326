// How switches queue packets between their inputs and outputs. All forward cut-through, and have one buffer
// for each input and VL.
#pragma once

#include <memory>

#include "sim/network_state.h"

namespace ibweave::sim {

// Packets in the buffer `holder` that cannot leave before they get a turn at `wanted`.
struct BufferWait {
    ChannelVlId holder = kNone;
    ChannelVlId wanted = kNone;
    unsigned packets = 0;
};

// What is likely to happen in this tick.
struct Outlook {
    std::vector<ChannelVlId> exits;       // buffers that a packet will have left
    std::vector<ChannelVlId> departures;  // output VLs that will send
};

// A call that returns a link has marked a VL of it as waiting; kNone if there is none.
class Switches {
public:
    virtual ~Switches() = default;

    // Of a packet that has started towards its buffer.
    virtual void receive(PacketId id) = 0;
    // For each of Events::switch_wakes.
    virtual LinkId wake(std::uint32_t token) = 0;
    // The packet that a switch's link sends next on that VL.
    virtual PacketId take(LinkState& link, ChannelVlId out) = 0;
    // All of a packet has left that buffer.
    virtual LinkId note_exit(ChannelVlId /*buffer*/) { return kNone; }
    // Of the buffers that are marked, in their order.
    virtual std::vector<BufferWait> waits(const std::vector<bool>& is_listed) const = 0;
    // May prefetch what the tick will touch.
    virtual void warm(const Events& /*events*/, const Outlook& /*outlook*/) {}
};

std::unique_ptr<Switches> make_voq_switches(NetworkState& state);

std::vector<std::string> queue_model_names();
// Those that the options name.
std::unique_ptr<Switches> make_switches(NetworkState& state);

}  // namespace ibweave::sim
