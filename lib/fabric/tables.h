// All that a subnet manager programs or hands out, for one Fabric and in its indices.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "fabric/forwarding_tables.h"
#include "fabric/sl2vl_tables.h"

namespace ibweave {

// For each multicast LID, the switch ports that its packets are copied to, ascending.
using MulticastTables = std::map<Lid, std::vector<ChannelId>>;

struct ArbitrationEntry {
    Vl vl{};
    std::uint8_t weight = 0;  // in 64-byte units; 0 is skipped
    bool operator==(const ArbitrationEntry&) const = default;
};

struct PortArbitration {
    std::vector<ArbitrationEntry> high{};
    std::vector<ArbitrationEntry> low{};
    std::uint8_t high_limit = 0;
    bool operator==(const PortArbitration&) const = default;
};

// VL arbitration. Where a vector or a port's tables are empty, nothing is known: assume equal shares.
struct ArbitrationTables {
    std::vector<PortArbitration> by_channel;
    std::vector<PortArbitration> by_endpoint;  // the adapter's side of its cable
};

// The SL that a path query returns. Safe to call from many threads.
using PathSls = std::function<Sl(Lid source, Lid destination)>;

struct Tables {
    ForwardingTables unicast{};
    Sl2VlTables sl2vl{};
    MulticastTables multicast{};
    ArbitrationTables arbitration{};
    PathSls path_sl{};  // null: SL 0 for every path
};

}  // namespace ibweave
