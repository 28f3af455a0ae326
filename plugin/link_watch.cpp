#include "plugin/link_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "fabric/names.h"

namespace ibweave {
namespace {

// Each between two switches, by one of its ends.
std::map<std::pair<Guid, Port>, CableId> links_among(const Fabric& fabric,
                                                     const std::vector<CableId>& cables) {
    std::map<std::pair<Guid, Port>, CableId> links;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.joins_switches() && id < channel.reverse &&
            std::ranges::binary_search(cables, channel.cable))
            links.emplace(std::pair(fabric.switches()[channel.from].guid, channel.port), channel.cable);
    }
    return links;
}

}  // namespace

std::vector<CableId> LinkWatch::review(const Fabric& fabric, const std::vector<CableId>& inactive,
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
    Ends still_stuck;
    for (const auto& [end, cable] : links_among(fabric, inactive)) {
        if (!stuck_.contains(end)) continue;
        still_stuck.insert(end);
        if (std::ranges::find(held, cable) == held.end()) held.push_back(cable);
        lines.push_back(
            {fmt::format("warning: the cable from {} is held out of use until it is Active; check its ports",
                         cable_name(fabric, cable)),
             OSM_LOG_ERROR});
    }
    stuck_ = std::move(still_stuck);
    return held;
}

bool LinkWatch::has_news(const Fabric& fabric, const std::vector<CableId>& inactive) {
    damper_.observe(fabric, inactive, std::chrono::steady_clock::now());
    Ends stuck;
    for (const auto& [end, cable] : links_among(fabric, inactive)) stuck.insert(end);
    return std::exchange(stuck_, stuck) != stuck;
}

}  // namespace ibweave
