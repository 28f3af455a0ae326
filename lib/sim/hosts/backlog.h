// How many packets one stream has waiting for each destination.
#pragma once

#include "sim/lid_map.h"

namespace ibweave::sim {

// Its memory follows the destinations that have any: a plain array, which is quicker, takes over only when
// they are many.
class Backlog {
public:
    std::uint16_t& packets_for(Lid destination, std::size_t lid_count) {
        constexpr std::size_t kLidsForEachDestination = 32;
        if (!by_lid_ && few_.size() * kLidsForEachDestination > lid_count) {
            by_lid_ = std::make_unique<std::uint16_t[]>(lid_count);
            std::exchange(few_, {}).for_each(
                [&](Lid lid, std::uint16_t packets) { by_lid_[raw(lid)] = packets; });
        }
        return by_lid_ ? by_lid_[raw(destination)] : few_.find_or_add(destination, 0);
    }

    // Returns whether any are left.
    bool take(Lid destination) {
        if (by_lid_) return --by_lid_[raw(destination)] > 0;
        if (--*few_.find(destination) > 0) return true;
        few_.erase(destination);
        return false;
    }

    void prefetch_for(Lid destination) const {
        by_lid_ ? prefetch(by_lid_[raw(destination)]) : few_.prefetch_for(destination);
    }

private:
    LidMap<std::uint16_t> few_;
    std::unique_ptr<std::uint16_t[]> by_lid_;
};

}  // namespace ibweave::sim
