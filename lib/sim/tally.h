#pragma once

#include <unordered_map>
#include <vector>

#include "sim/latency_histogram.h"
#include "sim/packet.h"
#include "sim/timeline.h"

namespace ibweave::sim {

struct Loss {
    // Set when the route is right, but SL2VL chose a VL that carries nothing.
    std::optional<Vl> dead_vl{};
    ChannelId out = kNone;  // where it did so; kNone at the source
};

// What became of the packets.
class Tally {
public:
    explicit Tally(const Scenario& scenario);

    // Where packets can overtake each other. It costs a look-up at each end.
    void watch_order() { watches_order_ = true; }

    void note_sent(const Packet& packet) {
        ++counts_.sent;
        if (watches_order_) ++flying_.try_emplace(packet.flow.key(), packet.left_host).first->second.packets;
    }
    void note_hop() { ++counts_.hops; }
    void note_delivery(const Packet& packet, Tick arrival);
    void note_loss(const Packet& packet, const Loss& loss);

    // A switch has found congestion, and a sender has acted on that.
    void note_detection(Tick now) { first_detection_ = std::min(first_detection_, now); }
    void note_reaction(Tick now) { first_reaction_ = std::min(first_reaction_, now); }

    // All but what the links, the pool and the signals know.
    SimResult result(Tick end);

private:
    enum class Senders { All, Victims, Hot };
    struct Flying {
        explicit Flying(std::uint32_t first_left) : latest_left(first_left) {}
        std::uint32_t latest_left;  // of the packets that have arrived
        std::uint32_t packets = 0;
    };

    void check_order(const Packet& packet);
    Delivery delivery(Senders senders, const std::vector<double>& stream_gbps,
                      const LatencyHistogram& latency) const;
    std::string explain(const Packet& packet, const Loss& loss) const;

    const Scenario& scenario_;
    PacketCounts counts_;
    std::vector<std::uint64_t> measured_bytes_;  // by stream
    std::vector<bool> is_hot_;                   // likewise, and small enough for the cache
    LatencyHistogram victim_latency_;
    LatencyHistogram hot_latency_;
    TimelineTally timeline_;
    std::vector<std::pair<Packet, Loss>> first_losses_;
    bool watches_order_ = false;
    std::unordered_map<std::uint32_t, Flying> flying_;  // by flow
    Tick first_detection_ = kNever;
    Tick first_reaction_ = kNever;
};

}  // namespace ibweave::sim
