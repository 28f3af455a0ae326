// What is to be routed: the usable graph, the destinations and the capacity of each channel.
#pragma once

#include <vector>

#include "graph/switch_graph.h"

namespace ibweave {

// What the operator's GUID files say, in the fabric's indices.
struct Roles {
    std::vector<SwitchId> roots{};
    std::vector<EndpointId> compute{};  // empty: every host that is not in `io`
    std::vector<EndpointId> io{};
    std::vector<EndpointId> routed_first{};
    bool operator==(const Roles&) const = default;
};

// One LID. The entries for it, one for each switch, form a tree.
struct Destination {
    Lid lid = kNoLid;
    EndpointId endpoint = kNone;
    SwitchId at = kNone;
    Port exit{};
    unsigned offset = 0;  // among the LIDs of its port
    unsigned lid_count = 1;

    // The part of a host pair's traffic that goes to this LID.
    double share() const { return 1.0 / lid_count; }
    Lid sibling(unsigned other_offset) const { return static_cast<Lid>(raw(lid) - offset + other_offset); }
};

// Hosts whose incoming traffic is balanced without regard to other classes.
using HostClass = std::vector<Destination>;

// Two of the kMaxHops cables lead to the hosts.
inline constexpr unsigned kMaxSwitchHops = kMaxHops - 2;

struct Problem {
    // The fabric must outlive the problem.
    Problem(const Fabric& fabric, Roles given_roles, unsigned layer_count, unsigned thread_count);

    const Fabric& fabric() const { return graph.fabric(); }

    SwitchGraph graph;
    Roles roles;
    unsigned layers;  // how many VLs a turn rule may use
    unsigned threads;
    std::vector<SwitchId> sources;        // the switches with hosts
    std::vector<HostClass> classes;       // compute, I/O, the rest; none is empty
    std::vector<Destination> management;  // switches and services
    // By channel: how many times slower it is than the fastest link. A load times this is its scaled load.
    std::vector<float> rate_factor;
};

}  // namespace ibweave
