// A deterministic packet-level model of an InfiniBand fabric. docs/simulator.md states its assumptions.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/verify/credit_loop.h"
#include "fabric/tables.h"
#include "sim/traffic.h"

namespace ibweave::sim {

inline constexpr unsigned kMinPacketBytes = 256;
inline constexpr unsigned kMaxPacketBytes = 4096;
inline constexpr unsigned kMaxBufferBytes = 4 << 20;
inline constexpr unsigned kMaxDelayNs = 10'000;
inline constexpr unsigned kMaxPacketTimes = 4'000'000;

struct SimOptions {
    double load = 1;  // what each stream offers, as a share of its host's link rate
    unsigned packet_bytes = 4096;
    unsigned buffer_bytes = 128 << 10;  // of each input port, split evenly over its VLs in use
    unsigned switch_delay_ns = 100;
    unsigned cable_delay_ns = 25;
    // In the time that one packet takes on the fabric's fastest link.
    unsigned warmup = 3000;
    unsigned duration = 3000;
    std::optional<Sl> fixed_sl{};  // none: the SLs of Tables::path_sl
    std::uint64_t seed = 1;
};

// From the moment that a packet starts to leave its host until all of it has arrived, in microseconds.
struct Latency {
    double p50 = 0;
    double p90 = 0;
    double p99 = 0;
    double p999 = 0;
    double highest = 0;
};

// What a set of senders achieved after the warm-up.
struct Delivery {
    std::size_t senders = 0;
    double throughput = 0;  // as a share of the senders' link rates
    double slowest = 0;     // the same for the sender that got least
    double gbps = 0;
    Latency latency{};
};

// Shares of the time after the warm-up.
struct BlockedPort {
    ChannelId channel = kNone;
    double blocked = 0;  // silent, with packets waiting for credits
    double busy = 0;
};

// Over the whole run.
struct PacketCounts {
    std::uint64_t sent = 0;
    std::uint64_t delivered = 0;
    std::uint64_t lost = 0;
    std::uint64_t in_flight = 0;
    std::uint64_t hops = 0;  // cables crossed
};

struct Deadlock {
    double seen_at_us = 0;
    CreditLoop cycle;
};

struct SimResult {
    double load = 0;
    unsigned vl_count = 0;
    double warmup_us = 0;
    double duration_us = 0;
    Delivery all;
    // Without a hot spot, every sender counts as a victim.
    Delivery victims;
    Delivery hot;
    std::vector<double> stream_gbps;
    std::vector<BlockedPort> blocked_ports;  // switch ports, the most blocked first
    PacketCounts packets;
    std::vector<std::string> losses;  // the first few causes
    std::optional<Deadlock> deadlock;

    bool sound() const { return packets.lost == 0 && !deadlock; }
};

// Takes the share of the run that is done.
using SimProgress = std::function<void(double)>;

// Throws Error on options past the limits above, and on a stream that does not join two hosts with LIDs.
SimResult simulate(const Fabric& fabric, const Tables& tables, const Traffic& traffic,
                   const SimOptions& options, const SimProgress& progress = {});

}  // namespace ibweave::sim
