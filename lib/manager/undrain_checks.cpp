#include "manager/undrain_checks.h"

#include <algorithm>

#include "fabric/names.h"
#include "fabric/slow_cables.h"

namespace ibweave {

std::vector<std::string> departures_from(const Drain& drain, const Fabric& fabric) {
    if (drain.channels_in(fabric).empty()) return {drain.name + " is down; plug it in"};
    const auto end_words = [&](const PortKey& end) {
        const SwitchId at = fabric.find_switch(end.first);
        return fmt::format("{} port {}", at != kNone ? switch_name(fabric, at) : guid_text(end.first),
                           raw(end.second));
    };
    std::vector<std::string> faults;
    for (const Drain::Place& place : drain.places) {
        if (!place.joins_switches) continue;
        const bool has_near = fabric.find_switch(place.near.first) != kNone;
        const PortKey &from = has_near ? place.near : place.far, &to = has_near ? place.far : place.near;
        const ChannelId id = cabled_channel(fabric, from);
        if (id == kNone) {
            faults.push_back(end_words(from) + " has no link; plug its cable in");
            continue;
        }
        const Channel& link = fabric.channels()[id];
        const SwitchId expected = fabric.find_switch(to.first);
        if (!link.joins_switches() || (expected != kNone && link.to != expected) ||
            link.peer_port != to.second) {
            faults.push_back(fmt::format("the cable from {} belongs at {}; move it",
                                         cable_name(fabric, link.cable), end_words(to)));
        } else if (const LinkRate& rate = fabric.cable_of(id).rate; rate.gbps() < place.gbps) {
            faults.push_back(
                fmt::format("{} runs at {:g} Gb/s, and ran at {:g} before; reseat or replace its cable",
                            port_name(fabric, id), rate.gbps(), place.gbps));
        }
    }
    return faults;
}

std::vector<std::string> faults_of_cables(const Standing& standing, const std::vector<ChannelId>& channels) {
    const Fabric& fabric = standing.target->fabric;
    std::vector<std::string> faults;
    for (const ChannelId id : channels) {
        if (fabric.channels()[id].joins_switches() &&
            std::ranges::count(standing.inactive, fabric.channels()[id].cable) > 0)
            faults.push_back(port_name(fabric, id) + " is not Active; check its ports");
    }
    for (const SlowCable& slow : find_slow_cables(fabric)) {
        if (has_cable_of(fabric, channels, slow.channel) && fabric.channels()[slow.channel].joins_switches())
            faults.push_back(fmt::format("{} runs at {}, not {}; reseat or replace its cable",
                                         port_name(fabric, slow.channel),
                                         fabric.cable_of(slow.channel).rate.name(), slow.usual.name()));
    }
    for (const ChannelId surplus : standing.target->routing.miscabling.surplus) {
        if (has_cable_of(fabric, channels, surplus))
            faults.push_back(fmt::format(
                "the fabric's shape has no place for the cable from {}; check it with `ibweave cabling`",
                cable_name(fabric, fabric.channels()[surplus].cable)));
    }
    return faults;
}

}  // namespace ibweave
