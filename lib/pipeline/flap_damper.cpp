#include "pipeline/flap_damper.h"

#include <algorithm>
#include <utility>

namespace ibweave {
namespace {

template <class Visit>
void for_each_lower_end(const Fabric& fabric, const Visit& visit) {
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.joins_switches() && id < channel.reverse)
            visit(std::pair(fabric.switches()[channel.from].guid, channel.port), channel.cable);
    }
}

}  // namespace

void FlapDamper::observe(const Fabric& fabric, const std::vector<CableId>& inactive, Time now) {
    if (limits_.count == 0) return;
    std::set<End> up;
    for_each_lower_end(fabric, [&](End end, CableId cable) {
        if (!std::ranges::binary_search(inactive, cable)) up.insert(up.end(), end);
    });
    for (auto& [end, history] : cables_) {
        if (!history.is_up || up.contains(end)) continue;
        history.is_up = false;
        std::erase_if(history.downs,
                      [&](Time down) { return now - down > std::chrono::seconds(limits_.window_seconds); });
        history.downs.push_back(now);
        history.is_held |= history.downs.size() >= limits_.count;
    }
    for (const End& end : up) cables_[end].is_up = true;
}

void FlapDamper::release(Time now) {
    for (auto& [end, history] : cables_) {
        if (history.is_held && now - history.downs.back() >= std::chrono::seconds(limits_.quiet_seconds))
            history = {.is_up = history.is_up, .is_held = false, .downs = {}};
    }
}

std::vector<CableId> FlapDamper::held(const Fabric& fabric) const {
    std::vector<CableId> held;
    for_each_lower_end(fabric, [&](End end, CableId cable) {
        const auto found = cables_.find(end);
        if (found != cables_.end() && found->second.is_held) held.push_back(cable);
    });
    return held;
}

bool FlapDamper::end_sweep(const Fabric& fabric, const std::vector<CableId>& inactive, Time now) {
    observe(fabric, inactive, now);
    std::set<End> stuck;
    for_each_lower_end(fabric, [&](End end, CableId cable) {
        if (std::ranges::binary_search(inactive, cable)) stuck.insert(end);
    });
    return std::exchange(stuck_, stuck) != stuck;
}

std::vector<CableId> FlapDamper::stuck(const Fabric& fabric, const std::vector<CableId>& inactive) {
    const std::set<End> before = std::exchange(stuck_, {});
    std::vector<CableId> cables;
    for_each_lower_end(fabric, [&](End end, CableId cable) {
        if (!before.contains(end) || !std::ranges::binary_search(inactive, cable)) return;
        stuck_.insert(end);
        cables.push_back(cable);
    });
    return cables;
}

std::optional<FlapDamper::Time> FlapDamper::next_release() const {
    std::optional<Time> next;
    for (const auto& [end, history] : cables_) {
        if (!history.is_held) continue;
        const Time due = history.downs.back() + std::chrono::seconds(limits_.quiet_seconds);
        next = std::min(next.value_or(due), due);
    }
    return next;
}

}  // namespace ibweave
