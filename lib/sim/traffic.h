// Who sends to whom in a simulation.
#pragma once

#include <span>
#include <vector>

#include "fabric/workload.h"

namespace ibweave::sim {

// A source of packets at one host.
struct Stream {
    EndpointId source = kNone;
    std::uint32_t first_destination = 0;  // in Traffic::destination_pool
    std::uint32_t destination_count = 1;
    double share = 1;              // of the offered load
    bool hot = false;              // feeds a hot spot
    std::uint32_t relays = kNone;  // with Pacing::Relay: the stream whose messages it passes on
};

enum class Pacing {
    Open,      // each packet draws a destination, whatever became of the earlier ones
    InTurn,    // one message to each destination in order, with at most one message waiting
    Relay,     // a stream stays within one message of what the one that it relays has delivered
    Schedule,  // the streams only say who may send to whom
};

struct Traffic {
    std::vector<Stream> streams{};
    std::vector<EndpointId> destination_pool{};
    Pacing pacing = Pacing::Open;
    unsigned message_packets = 1;
    // If set, a hot stream takes its destinations in turn, each for so many packet times.
    unsigned hot_period = 0;

    std::span<const EndpointId> destinations(const Stream& stream) const {
        return {destination_pool.data() + stream.first_destination, stream.destination_count};
    }
    void add_flow(EndpointId source, EndpointId destination, double share = 1);
    // A stream from each of them to all the others, starting with the next.
    void add_all_to_all(std::span<const EndpointId> ranks);
};

enum class PatternKind { Uniform, Shift, Permutation, AllToAll, RingAllReduce, HotSpot, Tornado, Transpose };

struct Pattern {
    PatternKind kind = PatternKind::Uniform;
    unsigned shift = 0;  // 0: half of the hosts
    double hot_share = 0.25;
    unsigned hot_hosts = 1;
    unsigned hot_period = 0;  // in packet times; 0: all hot hosts are hot at once
    unsigned message_packets = 64;
    bool shuffle_ranks = false;
    std::uint64_t seed = 1;
    // For a tornado, by switch: its place in a grid, or its group. Without one for each switch that has
    // hosts, those form a ring.
    std::vector<std::vector<int>> coordinates{};
};

// The hosts that have a LID, in the part of the fabric that holds most of them; in order of name.
std::vector<EndpointId> active_hosts(const Fabric& fabric);
// The same in the pattern's order.
std::vector<EndpointId> ranked_hosts(const Fabric& fabric, const Pattern& pattern);

// Among active_hosts. Throws Error when they are too few for the pattern.
Traffic make_traffic(const Fabric& fabric, const Pattern& pattern);
// Flows to a host that is offered more than its link can take are hot.
Traffic make_flow_traffic(const Fabric& fabric, const std::vector<Flow>& flows);
// Each rail of each job runs a ring all-reduce or an all-to-all of its own.
Traffic make_job_traffic(const std::vector<Job>& jobs, const Pattern& pattern);

}  // namespace ibweave::sim
