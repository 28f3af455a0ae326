#include "topology/faults/swaps.h"

#include <algorithm>
#include <map>

namespace ibweave {

SwappedCables swap_of(const Fabric& fabric, ChannelId one, ChannelId other) {
    const ChannelId one_back = fabric.channels()[one].reverse;
    const ChannelId other_back = fabric.channels()[other].reverse;
    if (std::min(one, other) < std::min(one_back, other_back))
        return {std::min(one, other), std::max(one, other)};
    return {std::min(one_back, other_back), std::max(one_back, other_back)};
}

Fabric exchanged(const Fabric& fabric, const SwappedCables& swap) {
    FabricPlan plan = fabric.plan();
    const auto far_end = [&](ChannelId id) -> CableEnd& {
        Cable& cable = plan.cables[fabric.channels()[id].cable];
        return cable.a.node == fabric.switches()[fabric.channels()[id].from].node ? cable.b : cable.a;
    };
    std::swap(far_end(swap.first), far_end(swap.second));
    return Fabric(std::move(plan));
}

std::vector<SwappedCables> swaps_into_gaps(const SwitchGraph& graph, const Miscabling& faults) {
    const auto is_surplus = [&](const Link& link) {
        return std::ranges::count(faults.surplus, link.channel) +
                   std::ranges::count(faults.surplus, link.reverse) >
               0;
    };
    const auto is_gap = [&](SwitchId a, SwitchId b) {
        return std::ranges::any_of(
            faults.missing, [&](const MissingCable& gap) { return pair_of(gap.a, gap.b) == pair_of(a, b); });
    };
    std::vector<SwappedCables> swaps;
    for (const MissingCable& gap : faults.missing) {
        for (const Link& one : graph.links(gap.a)) {
            for (const Link& two : graph.links(gap.b)) {
                if (one.to == two.to || one.to == gap.b || two.to == gap.a) continue;
                if (is_surplus(one) || is_surplus(two) || is_gap(one.to, two.to))
                    swaps.push_back(swap_of(graph.fabric(), one.channel, two.reverse));
            }
        }
    }
    return swaps;
}

std::vector<SwappedCables> find_swaps(const Fabric& fabric, const Miscabling& faults) {
    std::map<SwitchId, std::map<SwitchId, unsigned>> gaps;
    for (const MissingCable& gap : faults.missing) gaps[gap.b][gap.a] = gaps[gap.a][gap.b] += gap.count;
    std::multimap<SwitchId, ChannelId> arriving;
    for (const ChannelId id : faults.surplus) {
        for (const ChannelId way : {id, fabric.channels()[id].reverse})
            arriving.emplace(fabric.channels()[way].to, way);
    }
    std::vector<bool> is_paired(fabric.plan().cables.size());
    std::vector<SwappedCables> swaps;
    for (const ChannelId id : faults.surplus) {
        const Channel& first = fabric.channels()[id];
        for (auto& [wanted, count] : gaps[first.from]) {
            for (auto [at, end] = arriving.equal_range(wanted); at != end; ++at) {
                const Channel& second = fabric.channels()[at->second];
                if (count == 0 || is_paired[first.cable] || is_paired[second.cable] ||
                    second.from == first.from || gaps[second.from][first.to] == 0)
                    continue;
                gaps[wanted][first.from] = --count;
                gaps[first.to][second.from] = --gaps[second.from][first.to];
                is_paired[first.cable] = is_paired[second.cable] = true;
                swaps.push_back(swap_of(fabric, id, at->second));
            }
        }
    }
    return swaps;
}

}  // namespace ibweave
