#include "manager/lost_parts.h"

#include <fmt/format.h>

#include <set>

#include "fabric/names.h"

namespace ibweave {

void LostParts::observe(const Fabric& fabric, const std::set<End>& drained) {
    const auto is_there = [&](Guid guid) { return fabric.find_switch(guid) != kNone; };
    const auto is_cabled = [&](End end) {
        const SwitchId at = fabric.find_switch(end.first);
        return at != kNone && raw(end.second) <= fabric.switches()[at].port_count &&
               fabric.channel(at, end.second).cable != kNone;
    };
    std::set<Guid> replaced;
    std::erase_if(cables_, [&](const auto& cable) {
        if (!is_cabled(cable.first) && !is_cabled(cable.second)) return false;
        for (const End& end : {cable.first, cable.second}) {
            if (!is_there(end.first)) replaced.insert(end.first);
        }
        return true;
    });
    std::erase_if(cables_, [&](const auto& cable) {
        return replaced.contains(cable.first.first) || replaced.contains(cable.second.first);
    });
    for (const Guid guid : replaced) switches_.erase(guid);

    std::set<Guid> with_drained, with_others;
    for (const auto& [a, b] : cables_)
        (drained.contains(a) ? with_drained : with_others).insert({a.first, b.first});
    lost_switches_.clear();
    for (const auto& [guid, node] : switches_) {
        if (!is_there(guid) && (with_others.contains(guid) || !with_drained.contains(guid)))
            lost_switches_.push_back(node_name(node));
    }
    const auto name = [&](End end) {
        const Node& node = switches_.at(end.first);
        return fmt::format("{} {}", node_name(node), port_words(node, end.second));
    };
    lost_cables_.clear();
    for (const auto& [a, b] : cables_) {
        if (is_there(a.first) && is_there(b.first) && !drained.contains(a))
            lost_cables_.push_back({fmt::format("{} to {}", name(a), name(b)), a.first, b.first});
    }

    for (const Switch& at : fabric.switches()) switches_[at.guid] = fabric.plan().nodes[at.node];
    for (const Channel& channel : fabric.channels()) {
        if (!channel.joins_switches() || channel.to <= channel.from) continue;
        cables_[{fabric.switches()[channel.from].guid, channel.port}] = {fabric.switches()[channel.to].guid,
                                                                         channel.peer_port};
    }
}

}  // namespace ibweave
