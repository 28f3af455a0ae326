#include "fabric/slow_cables.h"

#include <algorithm>
#include <map>

namespace ibweave {
namespace {

// An aggregation node's link is inside its switch, and an unknown rate is neither slow nor usual.
bool has_rated_cable(const Fabric& fabric, const Channel& channel) {
    if (channel.cable == kNone || !fabric.plan().cables[channel.cable].rate.is_known()) return false;
    return channel.joins_switches() || fabric.endpoints()[channel.endpoint].is_host();
}

// The most common rate, and of equally common ones the fastest. A link falls back to 1x when it loses a lane,
// so 1x counts only on a switch that has nothing wider.
LinkRate usual_rate(const Fabric& fabric, SwitchId at, bool towards_switches) {
    std::map<std::pair<double, unsigned>, unsigned> counts;
    LinkRate usual{.width = 1};
    LinkRate widest = usual;
    std::pair<unsigned, double> best{0, 0};
    for (const Channel& channel : fabric.ports(at)) {
        if (!has_rated_cable(fabric, channel)) continue;
        const LinkRate rate = fabric.plan().cables[channel.cable].rate;
        if (rate.width > widest.width) widest = rate;
        if (channel.joins_switches() != towards_switches) continue;
        const std::pair score{++counts[{rate.gbps(), rate.width}], rate.gbps()};
        if (score > best) std::tie(best, usual) = std::pair{score, rate};
    }
    if (usual.width == 1) usual.width = widest.width;
    return usual;
}

std::vector<SlowCable> below_their_due(const Fabric& fabric, bool at_their_best) {
    std::vector<LinkRate> to_switches;
    std::vector<LinkRate> to_hosts;
    for (SwitchId id{0}; id < fabric.switches().size(); ++id) {
        to_switches.push_back(usual_rate(fabric, id, true));
        to_hosts.push_back(usual_rate(fabric, id, false));
    }
    std::vector<SlowCable> slow;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (!has_rated_cable(fabric, channel) || channel.reverse < id) continue;
        const LinkRate usual = !channel.joins_switches()
                                   ? to_hosts[channel.from]
                                   : std::min(to_switches[channel.from], to_switches[channel.to],
                                              [](LinkRate a, LinkRate b) { return a.gbps() < b.gbps(); });
        const Cable& cable = fabric.cable_of(id);
        const bool can_do_more = cable.best && cable.best->gbps() > cable.rate.gbps();
        // No port is built for one lane.
        const bool is_at_best = cable.best && !can_do_more && cable.rate.width > 1;
        const LinkRate due = can_do_more ? *cable.best : usual;
        if (cable.rate.gbps() < due.gbps() && is_at_best == at_their_best) slow.push_back({id, due});
    }
    const auto kept = [&](const SlowCable& cable) {
        return fabric.cable_of(cable.channel).rate.gbps() / cable.usual.gbps();
    };
    std::stable_sort(slow.begin(), slow.end(),
                     [&](const auto& a, const auto& b) { return kept(a) < kept(b); });
    return slow;
}

}  // namespace

std::vector<SlowCable> find_slow_cables(const Fabric& fabric) {
    return below_their_due(fabric, false);
}

std::vector<SlowCable> find_cables_at_their_best(const Fabric& fabric) {
    return below_their_due(fabric, true);
}

}  // namespace ibweave
