#include "fabric/table_delta.h"

#include <algorithm>

namespace ibweave {

TableDelta::TableDelta(const ForwardingTables& before, const ForwardingTables& after)
    : switch_count_(after.switch_count()),
      block_count_((after.lid_count() + kLidsPerBlock - 1) / kLidsPerBlock),
      masks_(switch_count_ * block_count_) {
    for (std::size_t lid = 0; lid < after.lid_count(); ++lid) {
        const std::span<const Port> was = before.toward(static_cast<Lid>(lid));
        const std::span<const Port> is = after.toward(static_cast<Lid>(lid));
        if (std::ranges::equal(was, is)) continue;
        std::uint64_t* const masks = &masks_[lid / kLidsPerBlock * switch_count_];
        for (std::size_t at = 0; at < switch_count_; ++at)
            masks[at] |= std::uint64_t{was[at] != is[at]} << lid % kLidsPerBlock;
    }
}

}  // namespace ibweave
