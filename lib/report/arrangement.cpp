#include "report/arrangement.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "fabric/names.h"
#include "graph/search.h"

namespace ibweave::report {

std::vector<Trunk> find_trunks(const Fabric& fabric) {
    std::map<std::pair<SwitchId, SwitchId>, std::vector<ChannelId>> by_ends;
    for (ChannelId id{0}; id < fabric.channels().size(); ++id) {
        const Channel& channel = fabric.channels()[id];
        if (channel.joins_switches() && id < channel.reverse)
            by_ends[{channel.from, channel.to}].push_back(id);
    }
    std::vector<Trunk> trunks;
    trunks.reserve(by_ends.size());
    for (auto& [ends, channels] : by_ends) trunks.push_back({ends.first, ends.second, std::move(channels)});
    return trunks;
}

std::vector<SwitchId> switches_by_name(const Fabric& fabric) {
    std::vector<SwitchId> order(fabric.switches().size());
    std::iota(order.begin(), order.end(), SwitchId{0});
    std::stable_sort(order.begin(), order.end(), [&](SwitchId a, SwitchId b) {
        return in_name_order(fabric.switch_node(a).description, fabric.switch_node(b).description);
    });
    return order;
}

unsigned top_level(const Shape& shape) {
    return shape.level.empty() ? 0 : *std::max_element(shape.level.begin(), shape.level.end());
}

std::vector<unsigned> pieces_within(const Fabric& fabric, const Shape& shape, unsigned lowest,
                                    unsigned highest) {
    std::vector<unsigned> piece(fabric.switches().size(), kNone);
    unsigned piece_count = 0;
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    const auto reach = [&](SwitchId, SwitchId id) {
        if (piece[id] != kNone || shape.level[id] < lowest || shape.level[id] > highest) return Meeting::Pass;
        piece[id] = piece_count;
        return Meeting::Enter;
    };
    for (const SwitchId start : switches_by_name(fabric)) {
        if (reach(start, start) == Meeting::Pass) continue;
        std::vector<SwitchId> queue{start};
        breadth_first(graph, queue, reach);
        ++piece_count;
    }
    return piece;
}

}  // namespace ibweave::report
