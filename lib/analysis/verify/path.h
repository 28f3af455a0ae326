// One packet's way through the forwarding tables, and why it ends where it does.
#pragma once

#include <string>
#include <vector>

#include "fabric/forwarding_tables.h"

namespace ibweave {

enum class PathEnd { Arrives, NoEntry, NoSuchPort, Uncabled, WrongEndpoint, Loops, TooLong };

struct PacketPath {
    // The port that the packet leaves each switch by. If it arrives, the last leads to the destination.
    std::vector<ChannelId> channels{};
    PathEnd end = PathEnd::Arrives;
    SwitchId last = kNone;  // where it ends, or the first switch that it meets twice
};

// `to` must be a LID of the fabric.
PacketPath follow_path(const Fabric& fabric, const ForwardingTables& tables, EndpointId from, Lid to);

// Names the switch, the port and the rule. Empty for a path that arrives.
std::string path_problem(const Fabric& fabric, const ForwardingTables& tables, const PacketPath& path,
                         Lid to);

// Cables between an endpoint and its switch: none for port 0.
inline unsigned cables_to_switch(const Endpoint& endpoint) {
    return endpoint.kind == EndpointKind::Switch ? 0 : 1;
}

}  // namespace ibweave
