// The difference between two sets of tables, each with its own fabric. Switches and destinations are matched
// by GUID, so a reassigned LID is no change.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/diff/fabric_diff.h"
#include "analysis/verify/verify.h"

namespace ibweave {

struct DiffSide {
    const Fabric& fabric;
    const Tables& tables;
    const Verdict& verdict;
};

struct ChangeCounts {
    std::uint64_t entries = 0;          // for destinations that both sides have
    std::uint64_t host_entries = 0;     // those of them that lead to hosts
    std::uint64_t entries_added = 0;    // for new destinations
    std::uint64_t entries_removed = 0;  // for destinations that are gone
    std::uint64_t blocks = 0;           // 64-LID blocks that hold any of the above
    std::uint64_t sl2vl_maps = 0;       // SL2VL tables, with those of the switch's adapters
    std::uint64_t arbitration = 0;      // ports whose VL arbitration both sides know, likewise

    bool operator==(const ChangeCounts&) const = default;
};

// Indices are those of the fabric after. Only switches that both sides have are compared.
struct TablesDiff {
    FabricDiff fabric;
    std::vector<ChangeCounts> by_switch;
    ChangeCounts changed;  // in all
    std::uint64_t entries_compared = 0;
    std::uint64_t blocks_compared = 0;

    std::uint64_t host_pairs_compared = 0;
    std::uint64_t host_pairs_rerouted = 0;  // to any LID: by other cables, or no longer or newly arriving
    std::uint64_t path_sls_changed = 0;     // ordered host pairs
    std::vector<Lid> multicast_changed;

    // A loop among the old and new host routes together, as while packets of both are in flight.
    CreditLoop transition_loop;

    bool empty() const {
        return fabric.empty() && changed == ChangeCounts{} && path_sls_changed == 0 &&
               multicast_changed.empty();
    }
};

TablesDiff diff_tables(const DiffSide& before, const DiffSide& after);

// One LID of a destination on each side; kNoLid on a side that lacks it.
struct LidMatch {
    Lid before = kNoLid;
    Lid after = kNoLid;
};

std::vector<LidMatch> match_lids(const Fabric& before, const Fabric& after);

struct EntryChange {
    LidMatch lids;
    Port before = kNoPort;
    Port after = kNoPort;
};

// The entries that differ at a switch of the fabric after, which the fabric before must have too.
std::vector<EntryChange> entry_changes(const DiffSide& before, const DiffSide& after,
                                       const std::vector<LidMatch>& lids, SwitchId at);

}  // namespace ibweave
