#include "manager/cable_watch.h"

#include <fmt/format.h>

#include <algorithm>

#include "fabric/names.h"

namespace ibweave {

std::vector<CableId> CableWatch::review(const Fabric& fabric, const std::vector<CableId>& inactive,
                                        const std::vector<PortKey>& with_errors, Time now,
                                        std::vector<LogLine>& lines) {
    std::vector<CableId> suppressed;
    const auto suppress = [&](CableId cable, const std::string& reason) {
        if (std::ranges::count(suppressed, cable) == 0) suppressed.push_back(cable);
        lines.push_back(
            {fmt::format("warning: the cable from {} is suppressed{}", cable_name(fabric, cable), reason),
             true});
    };
    forget_the_drained();
    damper_.release(now);
    damper_.observe(fabric, inactive, now);
    for (const CableId cable : damper_.suppressed(fabric)) {
        suppress(cable, fmt::format(", since it went down {} times in {} s; it is let back after {} s "
                                    "without a fault; check the cable",
                                    limits_.count, limits_.window_seconds, limits_.quiet_seconds));
    }
    for (const CableId cable : damper_.stuck(fabric, inactive))
        suppress(cable, " until it is Active; check its ports");
    if (!with_errors.empty()) {
        const Sides sides(fabric);
        for (const PortKey& key : with_errors) {
            if (const SideId side = sides.find(key); side != kNone)
                suppress(cable_at(side), " for its errors; replace it");
        }
    }
    note_lost_parts(fabric, lines);
    return suppressed;
}

void CableWatch::note_lost_parts(const Fabric& fabric, std::vector<LogLine>& lines) {
    lost_.observe(fabric, drained_);
    for (const std::string& name : lost_.switches())
        lines.push_back(
            {fmt::format("warning: the switch {} has gone; check its power and cables", name), true});
}

}  // namespace ibweave
