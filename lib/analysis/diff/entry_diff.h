// The forwarding entries by which two sets of tables differ, each set with its own fabric.
#pragma once

#include <cstdint>
#include <vector>

#include "fabric/fabric_match.h"
#include "fabric/table_delta.h"

namespace ibweave {

struct ChangeCounts {
    std::uint64_t entries = 0;          // for destinations that both sides have
    std::uint64_t host_entries = 0;     // those of them that lead to hosts
    std::uint64_t entries_added = 0;    // for new destinations
    std::uint64_t entries_removed = 0;  // for destinations that are gone
    std::uint64_t blocks = 0;           // 64-LID blocks that hold any of the above
    std::uint64_t sl2vl_maps = 0;       // SL2VL tables, with those of the switch's adapters
    std::uint64_t arbitration = 0;      // ports whose VL arbitration both sides know, likewise

    ChangeCounts& operator+=(const ChangeCounts& more);
    bool operator==(const ChangeCounts&) const = default;
};

// One destination's entry at one switch. The LID is kNoLid on a side that lacks the destination.
struct EntryChange {
    Lid lid_before = kNoLid;
    Lid lid_after = kNoLid;
    Port before = kNoPort;
    Port after = kNoPort;
};

// Switches are those of the fabric after. One that the fabric before lacks has no changes. The fabrics and
// tables must outlive it.
class EntryDiff {
public:
    EntryDiff(const Fabric& old_fabric, const ForwardingTables& old_tables, const Fabric& fabric,
              const ForwardingTables& tables);

    // In the order of the destinations, and those that are gone last.
    std::vector<EntryChange> changes(SwitchId at) const;
    // Of entries and blocks only.
    ChangeCounts counts(SwitchId at) const;
    ChangeCounts total() const;

    std::uint64_t entries_compared() const;
    std::uint64_t blocks_compared() const;

private:
    std::size_t shared_switches() const;

    const Fabric& fabric_;
    const ForwardingTables &old_tables_, &tables_;
    FabricMatch was_;
    TableDelta delta_;
    std::vector<Lid> gone_;  // as the fabric before numbered them
};

}  // namespace ibweave
