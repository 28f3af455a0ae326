// The difference between two sets of tables, each with its own fabric. Switches and destinations are matched
// by GUID, so a reassigned LID is no change.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis/diff/entry_diff.h"
#include "analysis/diff/fabric_diff.h"
#include "analysis/verify/verify.h"

namespace ibweave {

struct DiffSide {
    const Fabric& fabric;
    const Tables& tables;
    const Verdict& verdict;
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
    std::uint64_t host_pairs_lost = 0;      // those of them that arrived at every LID, and no longer do
    std::uint64_t host_pairs_restored = 0;  // and the reverse
    std::uint64_t path_sls_changed = 0;     // ordered host pairs
    std::uint64_t groups_changed = 0;       // entries that leave adaptive routing another choice of ports
    std::uint64_t pkey_tables_changed = 0;  // of hosts, where both sides know them
    std::vector<Lid> multicast_changed;

    // A loop among the old and new host routes together, as while packets of both are in flight.
    CreditLoop transition_loop;

    std::uint64_t host_pairs_on_other_cables() const {
        return host_pairs_rerouted - std::min(host_pairs_rerouted, host_pairs_lost + host_pairs_restored);
    }
    bool empty() const {
        return fabric.empty() && changed == ChangeCounts{} &&
               path_sls_changed + groups_changed + pkey_tables_changed == 0 && multicast_changed.empty();
    }
};

TablesDiff diff_tables(const DiffSide& before, const DiffSide& after);

}  // namespace ibweave
