#include "manager/flap_damper.h"

#include <algorithm>
#include <utility>

namespace ibweave {
namespace {

template <class Visit>
void for_each_lower_end(const Fabric& fabric, const Visit& visit) {
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.joins_switches() && id < channel.reverse)
            visit(std::pair(fabric.switches()[channel.from].guid, channel.port), channel);
    }
}

}  // namespace

void FlapDamper::observe(const Fabric& fabric, const std::vector<CableId>& inactive, Time now) {
    if (limits_.count == 0) return;
    std::map<End, Guid> up;
    for_each_lower_end(fabric, [&](End end, const Channel& channel) {
        if (!std::ranges::binary_search(inactive, channel.cable))
            up.emplace_hint(up.end(), end, fabric.switches()[channel.to].guid);
    });
    const auto is_running = [&](Guid guid) {
        const SwitchId at = fabric.find_switch(guid);
        return at != kNone && std::ranges::any_of(fabric.ports(at), [&](const Channel& port) {
                   return port.cable != kNone && !std::ranges::binary_search(inactive, port.cable);
               });
    };
    for (auto& [end, history] : cables_) {
        if (!history.is_up || up.contains(end)) continue;
        history.is_up = false;
        if (!is_running(end.first) || !is_running(history.far)) continue;
        std::erase_if(history.downs,
                      [&](Time down) { return now - down > std::chrono::seconds(limits_.window_seconds); });
        history.downs.push_back(now);
        history.is_suppressed |= history.downs.size() >= limits_.count;
    }
    for (const auto& [end, far] : up) {
        cables_[end].far = far;
        cables_[end].is_up = true;
    }
}

void FlapDamper::release(Time now) {
    for (auto& [end, history] : cables_) {
        if (history.is_suppressed &&
            now - history.downs.back() >= std::chrono::seconds(limits_.quiet_seconds))
            history = {history.far, history.is_up};
    }
}

std::vector<CableId> FlapDamper::suppressed(const Fabric& fabric) const {
    constexpr std::size_t kShareOfAll = 8;
    std::vector<std::pair<std::size_t, const Channel*>> flapping;
    std::vector<unsigned> cables(fabric.switches().size()), taken(cables.size());
    std::size_t all = 0;
    for_each_lower_end(fabric, [&](End end, const Channel& channel) {
        ++all;
        for (const SwitchId at : {channel.from, channel.to}) ++cables[at];
        const auto found = cables_.find(end);
        if (found != cables_.end() && found->second.is_suppressed)
            flapping.emplace_back(found->second.downs.size(), &channel);
    });
    std::ranges::stable_sort(flapping, std::greater<>(), &decltype(flapping)::value_type::first);
    std::vector<CableId> chosen;
    const auto has_room = [&](SwitchId at) { return 2 * (taken[at] + 1) <= cables[at]; };
    for (const auto& [flaps, channel] : flapping) {
        if (chosen.size() > (all - 1) / kShareOfAll || !has_room(channel->from) || !has_room(channel->to))
            continue;
        for (const SwitchId at : {channel->from, channel->to}) ++taken[at];
        chosen.push_back(channel->cable);
    }
    return chosen;
}

bool FlapDamper::end_sweep(const Fabric& fabric, const std::vector<CableId>& inactive, Time now) {
    observe(fabric, inactive, now);
    std::set<End> stuck;
    for_each_lower_end(fabric, [&](End end, const Channel& channel) {
        if (std::ranges::binary_search(inactive, channel.cable)) stuck.insert(end);
    });
    return std::exchange(stuck_, stuck) != stuck;
}

std::vector<CableId> FlapDamper::stuck(const Fabric& fabric, const std::vector<CableId>& inactive) {
    const std::set<End> before = std::exchange(stuck_, {});
    std::vector<CableId> cables;
    for_each_lower_end(fabric, [&](End end, const Channel& channel) {
        if (!before.contains(end) || !std::ranges::binary_search(inactive, channel.cable)) return;
        stuck_.insert(end);
        cables.push_back(channel.cable);
    });
    return cables;
}

std::optional<Time> FlapDamper::next_release() const {
    std::optional<Time> next;
    for (const auto& [end, history] : cables_) {
        if (!history.is_suppressed) continue;
        const Time due = history.downs.back() + std::chrono::seconds(limits_.quiet_seconds);
        next = std::min(next.value_or(due), due);
    }
    return next;
}

}  // namespace ibweave
