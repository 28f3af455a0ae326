// What a run has measured.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/verify/credit_loop.h"

namespace ibweave::sim {

// In microseconds.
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
    double least_share = 0;  // the least that a stream got of what it would offer at full load
    double fairness = 0;     // Jain's index, over what each stream got of what it offered
    Latency latency{};       // from when a packet starts to leave its host until all of it has arrived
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
    std::uint64_t hops = 0;       // cables crossed
    std::uint64_t reordered = 0;  // arrived after a later packet of the same flow
};

struct Deadlock {
    double seen_at_us = 0;
    CreditLoop cycle;
};

struct HostPair {
    EndpointId source = kNone;
    EndpointId destination = kNone;
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison
    auto operator<=>(const HostPair&) const = default;
};

// A busy port that full buffers wait for, directly or through others.
struct CongestionRoot {
    ChannelId channel = kNone;
    double share_of_time = 0;
    std::size_t tree_links = 0;       // the most that were full at once
    std::vector<HostPair> victims{};  // seen in the tree though they do not cross the root; most often first
};

// Gb/s that arrived in each interval, the warm-up included.
struct Timeline {
    std::vector<double> ends_us;
    std::vector<double> victims, hot;
    std::vector<std::vector<double>> streams;  // empty if there are many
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
    std::vector<CongestionRoot> roots;       // the worst first
    Timeline timeline;
    PacketCounts packets;
    std::vector<std::string> losses;  // the first few causes
    std::optional<Deadlock> deadlock;

    std::map<std::string, std::uint64_t> control_messages;  // by kind
    std::uint64_t control_hops = 0;
    std::optional<double> reaction_us;  // from when a switch first finds congestion until a sender acts
    std::optional<double> settled_us;   // from when on throughput stays near its measured mean

    bool sound() const { return packets.lost == 0 && !deadlock; }
};

}  // namespace ibweave::sim
