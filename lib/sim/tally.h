#pragma once

#include <vector>

#include "sim/latency_histogram.h"
#include "sim/scenario.h"

namespace ibweave::sim {

struct Loss {
    EndpointId source = kNone;
    Lid destination = kNoLid;
    // Set when the route is right, but SL2VL chose a VL that carries nothing.
    std::optional<Vl> dead_vl{};
    Sl sl{};
    ChannelId out = kNone;  // where it did so; kNone at the source
};

// What became of the packets.
class Tally {
public:
    explicit Tally(const Scenario& scenario)
        : scenario_(scenario), measured_packets_(scenario.traffic.streams.size()) {}

    void note_sent() { ++counts_.sent; }
    void note_hop() { ++counts_.hops; }
    void note_delivery(std::uint32_t stream, Tick left_host, Tick arrival);
    void note_loss(const Loss& loss);

    // The deliveries, the counts but for the packets in flight, and the losses.
    SimResult result() const;

private:
    enum class Senders { All, Victims, Hot };

    double stream_gbps(std::uint32_t stream) const;
    Delivery delivery(Senders senders, const LatencyHistogram& latency) const;
    std::string explain(const Loss& loss) const;

    const Scenario& scenario_;
    PacketCounts counts_;
    std::vector<std::uint32_t> measured_packets_;  // by stream
    LatencyHistogram all_latency_;
    LatencyHistogram victim_latency_;
    LatencyHistogram hot_latency_;
    std::vector<Loss> first_losses_;
};

}  // namespace ibweave::sim
