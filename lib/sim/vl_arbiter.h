#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "fabric/tables.h"

namespace ibweave::sim {

// Bit n stands for VL n.
using VlSet = std::uint16_t;

constexpr VlSet vl_bit(unsigned vl) {
    return static_cast<VlSet>(1U << vl);
}

// The first VL of `ready` after `last`, wrapping round.
constexpr unsigned next_vl_after(VlSet ready, unsigned last) {
    const unsigned later = ready & (~1U << last);
    return std::countr_zero(later != 0 ? later : ready);
}

// One port's two weighted round-robin tables, and the limit on how long the high one may starve the low.
class VlArbiter {
public:
    VlArbiter(const PortArbitration& tables, unsigned packet_bytes);

    // The VLs that have a weight in either table.
    VlSet served() const { return high_.served | low_.served; }
    // Whether the tables come to one packet from each served VL in turn, as next_vl_after gives.
    bool takes_turns() const;
    // Picks the VL of the next packet. `ready` must hold a served VL.
    unsigned pick(VlSet ready);

private:
    struct Table {
        explicit Table(const std::vector<ArbitrationEntry>& all);
        unsigned pick(VlSet ready, int packet_weight);

        std::vector<ArbitrationEntry> entries;
        VlSet served = 0;
        std::size_t current = 0;
        int weight_left = 0;
    };

    Table high_;
    Table low_;
    unsigned packet_bytes_;
    std::uint64_t high_byte_limit_;
    std::uint64_t high_bytes_sent_ = 0;
};

}  // namespace ibweave::sim
