#include "plugin/fabric_watch.h"

#include <fmt/format.h>

#include <algorithm>

#include "fabric/names.h"

namespace ibweave {

std::vector<CableId> FabricWatch::review(const Fabric& fabric, const std::vector<CableId>& inactive,
                                         std::vector<LogLine>& lines) {
    const FlapDamper::Time now = std::chrono::steady_clock::now();
    damper_.release(now);
    damper_.observe(fabric, inactive, now);
    std::vector<CableId> held = damper_.held(fabric);
    for (const CableId cable : held) {
        lines.push_back(
            {fmt::format(
                 "warning: the cable from {} is held out of use, since it went down {} times in {} s; "
                 "it is let back after {} s without a fault; check the cable",
                 cable_name(fabric, cable), limits_.count, limits_.window_seconds, limits_.quiet_seconds),
             OSM_LOG_ERROR});
    }
    for (const CableId cable : damper_.stuck(fabric, inactive)) {
        if (std::ranges::find(held, cable) == held.end()) held.push_back(cable);
        lines.push_back(
            {fmt::format("warning: the cable from {} is held out of use until it is Active; check its ports",
                         cable_name(fabric, cable)),
             OSM_LOG_ERROR});
    }
    lost_.observe(fabric);
    for (const std::string& name : lost_.switches()) {
        lines.push_back({fmt::format("warning: the switch {} has gone; check its power and cables", name),
                         OSM_LOG_ERROR});
    }
    return held;
}

}  // namespace ibweave
