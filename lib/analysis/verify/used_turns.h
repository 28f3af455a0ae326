// The turns that traffic takes at each switch, and on which SLs: all that deadlock depends on.
#pragma once

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "analysis/verify/credit_loop.h"
#include "analysis/verify/sl2vl_index.h"

namespace ibweave::analysis {

// The SLs of host traffic in the low half, and those of management traffic in the high half.
using Traffic = std::uint32_t;

inline constexpr Traffic kHostTraffic = 0xFFFF, kManagementTraffic = 0xFFFF0000, kAllTraffic = 0xFFFFFFFF;
inline Traffic traffic_on(SlSet sls) {
    return sls * Traffic{0x10001};
}
inline SlSet sls_of(Traffic traffic) {
    return traffic | traffic >> kSlCount;
}

// Safe from many threads. Nearly every call finds its bits set, and leaves the cache line shared.
inline void add_traffic(Traffic& shared, Traffic more) {
    const std::atomic_ref<Traffic> cell(shared);
    if ((~cell.load(std::memory_order_relaxed) & more) != 0) cell.fetch_or(more, std::memory_order_relaxed);
}

struct TurnUse {
    Port in{};
    ChannelId out = kNone;
    unsigned came_by = 0;  // the number of the SL2VL map at the switch before; 0 from an endpoint
    Traffic traffic = 0;
};

// Copyable. Each method that takes a Fabric needs the one that the object was made for.
class UsedTurns {
public:
    UsedTurns(const Fabric& fabric, const Sl2VlTables& sl2vl);

    const Sl2VlIndex& sl2vl() const { return sl2vl_; }
    // By sl2vl().turn() times sl2vl().depth(), plus TurnUse::came_by.
    std::span<Traffic> cells() { return cells_; }

    // Both are safe from many threads. `send` returns the traffic that reaches the endpoint's switch.
    void add(const TurnUse& use) { add_traffic(cells_[cell_of(use)], use.traffic); }
    Traffic send(EndpointId from, Traffic traffic) {
        add_traffic(sent_[from], traffic);
        return traffic & traffic_on(sl2vl_.injection(from).passed);
    }

    // No packet waits for that channel any more.
    void forget(const Fabric& fabric, ChannelId out);

    bool has(const TurnUse& use) const { return (~cells_[cell_of(use)] & use.traffic) == 0; }

    std::vector<Wait> waits(const Fabric& fabric, Traffic which, Grain grain) const;
    // Among the turns of that traffic, and `more`.
    CreditLoop credit_loop(const Fabric& fabric, Traffic which, std::span<const TurnUse> more = {}) const;
    // The VLs that the traffic uses between switches.
    VlSet vls(const Fabric& fabric, Traffic which) const;

    struct Blocked {
        std::uint64_t count = 0;            // of SL2VL tables
        std::vector<std::string> problems;  // the first few
        SlSet dropped_by_intent = 0;
    };
    // Where the traffic is mapped to a VL that the cable lacks or, on a `needed` SL, to VL15.
    Blocked blocked(const Fabric& fabric, Traffic which, SlSet needed) const;

private:
    std::size_t cell_of(const TurnUse& use) const {
        return sl2vl_.turn(use.in, use.out) * sl2vl_.depth() + use.came_by;
    }
    template <class Visit>
    void for_each_use(const Fabric& fabric, ChannelId out, Traffic which, const Visit& visit) const;
    bool channels_have_cycle(const Fabric& fabric, Traffic which) const;
    void add_waits(const Fabric& fabric, const TurnUse& use, Grain grain, std::vector<Wait>& waits) const;

    Sl2VlIndex sl2vl_;
    std::vector<Traffic> cells_, sent_;
};

inline constexpr std::size_t kProblemsListed = 5;

}  // namespace ibweave::analysis
