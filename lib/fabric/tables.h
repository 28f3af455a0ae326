// All that a subnet manager programs or hands out, for one Fabric and in its indices.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "fabric/forwarding_tables.h"
#include "fabric/partitions.h"
#include "fabric/port_groups.h"
#include "fabric/sl2vl_tables.h"

namespace ibweave {

// For each multicast LID, the switch ports that its packets are copied to, ascending.
using MulticastTables = std::map<Lid, std::vector<ChannelId>>;

// Those of a group's ports that belong to one switch.
inline std::span<const ChannelId> group_ports_at(const Fabric& fabric, std::span<const ChannelId> ports,
                                                 SwitchId id) {
    const Switch& at = fabric.switches()[id];
    const auto first = std::lower_bound(ports.begin(), ports.end(), at.first_channel);
    return {first, std::upper_bound(first, ports.end(), at.first_channel + at.port_count)};
}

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

// What bears on forwarding, but is not in the tables that were read.
struct Unseen {
    std::size_t adaptive_switches = 0;       // may pick other ports than their LFTs name, from unknown groups
    std::size_t private_table_switches = 0;  // have further LFTs, for some of their input ports
    bool multicast = false;                  // no file had it
    bool sl2vl = false;                      // likewise
    bool adaptivity = false;                 // no file tells whether adaptive routing is on

    bool hides_routes() const { return adaptive_switches + private_table_switches > 0; }
};

struct Tables {
    ForwardingTables unicast{};
    Sl2VlTables sl2vl{};
    MulticastTables multicast{};
    ArbitrationTables arbitration{};
    PathSls path_sl{};  // null: SL 0 for every path
    Unseen unseen{};
    std::shared_ptr<const PortGroups> adaptive{};    // of captured tables; null where no group is known
    std::shared_ptr<const Partitions> partitions{};  // likewise; without them, any port may talk to any
    std::shared_ptr<const PartitionRules> partition_rules{};  // what those should be, where that is known

    // Whether packets may take other ports than the forwarding tables name.
    bool has_choices() const { return adaptive || unseen.hides_routes(); }
    PortPartitions partitions_by_port(const Fabric& fabric) const {
        return partitions ? partitions->by_port(fabric) : PortPartitions();
    }
};

// What decides where a unicast packet goes, and whether it is taken. It only refers to them.
struct TablesView {
    TablesView(const ForwardingTables& tables) : unicast(tables) {}
    TablesView(const Tables& tables)
        : unicast(tables.unicast), groups(tables.adaptive.get()), partitions(tables.partitions.get()) {}

    const ForwardingTables& unicast;
    const PortGroups* groups = nullptr;
    const Partitions* partitions = nullptr;
};

}  // namespace ibweave
