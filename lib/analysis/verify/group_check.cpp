#include "analysis/verify/group_check.h"

#include "base/parallel.h"

namespace ibweave {
namespace analysis {
namespace {

// The ways toward the LIDs that share one column. A state is a channel, and the SL2VL map by which packets
// have got onto it.
class WaysOverGroups {
public:
    WaysOverGroups(const Fabric& fabric, const PortGroups& groups, const PortGroups::Column& column,
                   UsedTurns& turns)
        : fabric_(fabric),
          groups_(groups),
          column_(column),
          turns_(turns),
          maps_(turns.sl2vl()),
          carried_(fabric.channels().size() * maps_.depth()) {}

    void send(EndpointId from, Traffic traffic) {
        const Endpoint& source = fabric_.endpoints()[from];
        enter(source.at, source.switch_port, 0, traffic & traffic_on(maps_.injection(from).passed));
    }

    void follow() {
        while (!open_.empty()) {
            const auto [channel, map] = open_.back();
            open_.pop_back();
            enter(fabric_.channels()[channel].to, fabric_.channels()[channel].peer_port, map,
                  carried(channel, map));
        }
    }

    // The last turn, which no group has.
    void deliver(const Endpoint& to) {
        const Traffic kinds = to.is_host() ? kAllTraffic : kManagementTraffic;
        for (const Channel& in : fabric_.ports(to.at)) {
            for (unsigned map = 0; in.reverse != kNone && map < maps_.depth(); ++map)
                turns_.add({in.port, fabric_.channel_to(to), map, carried(in.reverse, map) & kinds});
        }
    }

private:
    Traffic& carried(ChannelId channel, unsigned map) { return carried_[channel * maps_.depth() + map]; }

    void enter(SwitchId at, Port in, unsigned came_by, Traffic traffic) {
        for (const Port port : groups_.groups[column_[at]]) {
            if (raw(port) > fabric_.switches()[at].port_count || !fabric_.channel(at, port).joins_switches())
                continue;
            const ChannelId out = fabric_.channel_id(at, port);
            turns_.add({in, out, came_by, traffic});
            const unsigned map = maps_.map_number(maps_.turn(in, out));
            const Traffic more = traffic & traffic_on(maps_.map(out, map).passed) & ~carried(out, map);
            if (more == 0) continue;
            carried(out, map) |= more;
            open_.emplace_back(out, map);
        }
    }

    const Fabric& fabric_;
    const PortGroups& groups_;
    const PortGroups::Column& column_;
    UsedTurns& turns_;
    const Sl2VlIndex& maps_;
    std::vector<Traffic> carried_;
    std::vector<std::pair<ChannelId, unsigned>> open_;
};

Traffic traffic_toward(const Fabric& fabric, const Endpoint& source, std::span<const Lid> lids, SlSet sls,
                       const PathSls& granted) {
    Traffic traffic = 0;
    for (const Lid lid : lids) {
        const Endpoint& to = fabric.endpoints()[fabric.endpoint_of(lid)];
        const Traffic kind = source.is_host() && to.is_host() ? kHostTraffic : kManagementTraffic;
        for (unsigned offset = 0; &to != &source && offset < source.lid_count; ++offset)
            traffic |= kind & traffic_on(granted ? only(granted(source.lid_at(offset), lid)) : sls);
    }
    return traffic;
}

}  // namespace

void add_turns_over_groups(const Fabric& fabric, const PortGroups& groups, SlSet sls, const PathSls& granted,
                           unsigned threads, UsedTurns& turns) {
    std::vector<std::vector<Lid>> lids(groups.columns.size());
    for (const Endpoint& to : fabric.endpoints()) {
        for (unsigned offset = 0; offset < to.lid_count; ++offset)
            lids[groups.column_of[raw(to.lid_at(offset))]].push_back(to.lid_at(offset));
    }
    parallel_for(lids.size(), threads, [&](std::size_t column, unsigned) {
        WaysOverGroups ways(fabric, groups, groups.columns[column], turns);
        for (EndpointId from{0}; from < fabric.endpoints().size(); ++from)
            ways.send(from, traffic_toward(fabric, fabric.endpoints()[from], lids[column], sls, granted));
        ways.follow();
        for (const Lid lid : lids[column]) ways.deliver(fabric.endpoints()[fabric.endpoint_of(lid)]);
    });
}

}  // namespace analysis

CreditLoop credit_loop_over_groups(const Fabric& fabric, const Sl2VlTables& sl2vl, const PortGroups& groups) {
    analysis::UsedTurns turns(fabric, sl2vl);
    analysis::add_turns_over_groups(fabric, groups, analysis::kEverySl, nullptr, 1, turns);
    return turns.credit_loop(fabric, analysis::kHostTraffic);
}

}  // namespace ibweave
