#pragma once

#include <utility>
#include <vector>

#include "sim/links.h"

namespace ibweave::sim {

using PacketId = std::uint32_t;

struct alignas(32) Packet {
    PacketId next = kNone;  // in its FIFO, or among the free ones
    std::uint32_t stream = 0;
    Tick left_host = 0;
    Tick routable = 0;  // when its header will have passed the cable and the switch's pipeline
    Lid destination = kNoLid;
    Sl sl{};
    std::uint8_t hops = 0;
};

// The packets in flight. Each FIFO is a list through the pool, so empty buffers take no memory.
class PacketPool {
public:
    Packet& operator[](PacketId id) { return packets_[id]; }
    const Packet& operator[](PacketId id) const { return packets_[id]; }

    PacketId add(const Packet& packet) {
        if (first_free_ == kNone) {
            packets_.push_back(packet);
            return packets_.size() - 1;
        }
        const PacketId id = std::exchange(first_free_, packets_[first_free_].next);
        packets_[id] = packet;
        return id;
    }
    void remove(PacketId id) { packets_[id].next = std::exchange(first_free_, id); }

    void push(ChannelVlState& fifo, PacketId id) {
        packets_[id].next = kNone;
        (fifo.first_packet == kNone ? fifo.first_packet : packets_[fifo.last_packet].next) = id;
        fifo.last_packet = id;
    }
    PacketId pop(ChannelVlState& fifo) {
        return std::exchange(fifo.first_packet, packets_[fifo.first_packet].next);
    }

    std::size_t count() const {
        std::size_t live = packets_.size();
        for (PacketId id = first_free_; id != kNone; id = packets_[id].next) --live;
        return live;
    }

private:
    std::vector<Packet> packets_;
    PacketId first_free_ = kNone;
};

}  // namespace ibweave::sim
