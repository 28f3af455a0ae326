// Which entries differ between two sets of tables for one fabric, by switch.
#pragma once

#include <bit>
#include <vector>

#include "fabric/forwarding_tables.h"

namespace ibweave {

class TableDelta {
public:
    // Both are for the same switches and LIDs: see FabricMatch::carry.
    TableDelta(const ForwardingTables& before, const ForwardingTables& after);

    // Calls visit(lid) for each of the switch's changed entries, in ascending order.
    template <class Visit>
    void for_each_entry(SwitchId at, const Visit& visit) const {
        for (std::size_t block = 0; block < block_count_; ++block) {
            for (std::uint64_t left = mask(at, block); left != 0; left &= left - 1)
                visit(static_cast<Lid>(block * kLidsPerBlock + std::countr_zero(left)));
        }
    }

private:
    std::uint64_t mask(SwitchId at, std::size_t block) const { return masks_[block * switch_count_ + at]; }

    std::size_t switch_count_;
    std::size_t block_count_;
    std::vector<std::uint64_t> masks_;  // a bit for each LID, so even a change of all entries stays small
};

}  // namespace ibweave
