#include "pipeline/in_force.h"

#include "fabric/fabric_match.h"

namespace ibweave {

InForce InForce::carried(const Fabric& before, const Tables& tables, const Fabric& now) {
    const FabricMatch was(now, before);
    InForce held{{was.carry(tables.unicast)}, {}};
    if (!tables.sl2vl.empty()) held.tables.sl2vl = Sl2VlTables(now);
    for (ChannelId out{0}; out < now.channels().size(); ++out) {
        held.is_new.push_back(was.channels[out] == kNone);
        if (held.is_new.back() || tables.sl2vl.empty()) continue;
        for (const Channel& in : now.ports(now.channels()[out].from)) {
            if (was.ports[now.channel_id(in.from, in.port)] != kNone)
                held.tables.sl2vl.set_turn(in.port, out, tables.sl2vl.turn(in.port, was.channels[out]));
        }
    }
    return held;
}

Sl2VlTables InForce::maps_toward(const Fabric& fabric, const Sl2VlTables& target) const {
    if (target.empty() && tables.sl2vl.empty()) return {};
    Sl2VlTables maps = target.empty() ? Sl2VlTables(fabric) : target;
    for (ChannelId out{0}; out < fabric.channels().size(); ++out) {
        const Channel& channel = fabric.channels()[out];
        if (!channel.joins_switches() || is_new[out] || (!has_unknown_maps.empty() && has_unknown_maps[out]))
            continue;
        for (const Channel& in : fabric.ports(channel.from)) {
            const bool is_new_input = is_new[fabric.channel_id(in.from, in.port)];
            if (in.cable == kNone || (is_new_input && in.joins_switches())) continue;
            maps.set_turn(in.port, out, tables.sl2vl.turn(is_new_input ? Port{0} : in.port, out));
        }
    }
    return maps;
}

void cut_back(const Fabric& fabric, std::vector<ChannelId>& ports,
              const std::function<bool(ChannelId)>& stays, const std::vector<SwitchId>& stale) {
    const std::vector<ChannelId> whole = ports;
    std::erase_if(ports, [&](ChannelId id) {
        const Channel& out = fabric.channels()[id];
        if (!out.joins_switches() || std::ranges::binary_search(stale, out.from)) return false;
        const auto passes_on = [&](ChannelId next) {
            return next != out.reverse && fabric.channels()[next].joins_switches();
        };
        return !stays(id) || (std::ranges::binary_search(stale, out.to) &&
                              std::ranges::any_of(group_ports_at(fabric, whole, out.to), passes_on));
    });
}

void add_ports(std::vector<ChannelId>& ports, std::span<const ChannelId> more) {
    ports.insert(ports.end(), more.begin(), more.end());
    std::ranges::sort(ports);
    ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
}

void add_stuck_ports(const Fabric& fabric, const MulticastTables& held, const Hindrances& hindrances,
                     std::vector<ChannelId>& ports) {
    for (const auto& [group, tree] : held) {
        for (const std::vector<SwitchId>* switches : {&hindrances.fixed, &hindrances.stale}) {
            for (const SwitchId at : *switches) add_ports(ports, group_ports_at(fabric, tree, at));
        }
    }
    cut_back(
        fabric, ports, [](ChannelId) { return true; }, hindrances.stale);
}

}  // namespace ibweave
