#include "analysis/verify/group_check.h"

#include "analysis/verify/used_turns.h"

namespace ibweave {

// Follows every way from every host. A state is a channel, and the SL2VL map by which packets have got onto
// it.
CreditLoop credit_loop_over_groups(const Fabric& fabric, const Sl2VlTables& sl2vl, const PortGroups& groups) {
    analysis::UsedTurns turns(fabric, sl2vl);
    const analysis::Sl2VlIndex& maps = turns.sl2vl();
    std::vector<const PortGroups::Column*> seen_for(fabric.channels().size() * maps.depth());
    std::vector<std::pair<ChannelId, unsigned>> open;
    for (const PortGroups::Column& column : groups.columns) {
        const auto enter = [&](SwitchId at, Port in, unsigned came_by) {
            for (const Port port : groups.groups[column[at]]) {
                const ChannelId out = fabric.channel_id(at, port);
                const unsigned map = maps.map_number(maps.turn(in, out));
                turns.add({in, out, came_by, analysis::kHostTraffic});
                if (std::exchange(seen_for[out * maps.depth() + map], &column) != &column)
                    open.emplace_back(out, map);
            }
        };
        for (const EndpointId host : fabric.hosts())
            enter(fabric.endpoints()[host].at, fabric.endpoints()[host].switch_port, 0);
        while (!open.empty()) {
            const auto [channel, map] = open.back();
            open.pop_back();
            enter(fabric.channels()[channel].to, fabric.channels()[channel].peer_port, map);
        }
    }
    return turns.credit_loop(fabric, analysis::kHostTraffic);
}

}  // namespace ibweave
