#include "topology/faults/peeling.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace ibweave {
namespace {

using Marks = std::vector<bool>;

std::size_t neighbours_left(const SwitchGraph& graph, const Marks& gone, SwitchId at) {
    return std::ranges::count_if(graph.neighbours(at), [&](SwitchId near) { return !gone[near]; });
}

// Marks the switches without hosts that hang by one neighbour, and then those that they leave hanging.
Marks with_dead_ends(const SwitchGraph& graph, Marks gone) {
    for (SwitchId first{0}; first < graph.size(); ++first) {
        for (SwitchId at = first;
             !gone[at] && graph.hosts(at) == 0 && neighbours_left(graph, gone, at) == 1;) {
            gone[at] = true;
            at = *std::ranges::find_if(graph.neighbours(at), [&](SwitchId near) { return !gone[near]; });
        }
    }
    return gone;
}

// Marks the switches with up to `most` neighbours that have few others like them.
Marks with_rare_stubs(const SwitchGraph& graph, Marks gone, std::size_t most, bool may_have_hosts) {
    std::map<std::tuple<bool, std::size_t, std::size_t>, std::vector<SwitchId>> kinds;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        const std::size_t degree = neighbours_left(graph, gone, at);
        if (gone[at] || degree == 0 || degree > most || (graph.hosts(at) > 0 && !may_have_hosts)) continue;
        const auto has_hosts = [&](SwitchId near) { return graph.hosts(near) > 0; };
        kinds[{has_hosts(at), degree, std::ranges::count_if(graph.neighbours(at), has_hosts)}].push_back(at);
    }
    for (const auto& [kind, members] : kinds) {
        if (members.size() > 1 + graph.size() / 16) continue;
        for (const SwitchId at : members) gone[at] = true;
    }
    return with_dead_ends(graph, std::move(gone));
}

FabricPlan plan_without(const Fabric& fabric, const std::vector<SwitchId>& switches,
                        const std::vector<ChannelId>& channels) {
    std::vector<NodeId> nodes;
    nodes.reserve(switches.size());
    for (const SwitchId at : switches) nodes.push_back(fabric.switches()[at].node);
    std::vector<CableId> cables;
    cables.reserve(channels.size());
    for (const ChannelId id : channels) cables.push_back(fabric.channels()[id].cable);
    return without(fabric.plan(), nodes, cables);
}

}  // namespace

std::vector<std::vector<SwitchId>> choices_of_strays(const SwitchGraph& graph) {
    // Without hosts, nothing tells a leaf from a spare.
    if (graph.fabric().hosts().empty()) return {{}};
    const Marks spares = with_dead_ends(graph, Marks(graph.size()));
    std::vector<std::vector<SwitchId>> choices;
    for (const Marks& gone :
         {spares, with_rare_stubs(graph, spares, 2, false), with_rare_stubs(graph, spares, 1, true),
          with_rare_stubs(graph, spares, 2, true)}) {
        std::vector<SwitchId> strays;
        for (SwitchId at{0}; at < graph.size(); ++at) {
            if (gone[at]) strays.push_back(at);
        }
        const bool leaves_a_core = choices.empty() || 4 * strays.size() < graph.size();
        if (leaves_a_core && std::ranges::count(choices, strays) == 0) choices.push_back(std::move(strays));
    }
    return choices;
}

Peeled::Peeled(const Fabric& whole, std::vector<SwitchId> strays, std::vector<ChannelId> surplus)
    : whole_(whole),
      strays_(std::move(strays)),
      surplus_(std::move(surplus)),
      core_(plan_without(whole, strays_, surplus_)) {}

ChannelId Peeled::in_whole(ChannelId id) const {
    return whole_.channel_id(in_whole(core_.channels()[id].from), core_.channels()[id].port);
}

Shape Peeled::on_whole_fabric(const Shape& shape) const {
    Shape whole = shape;
    whole.level.assign(whole_.switches().size(), 0);
    whole.coordinates.assign(shape.coordinates.empty() ? 0 : whole.level.size(), {});
    for (SwitchId at{0}; at < core_.switches().size(); ++at) {
        whole.level[in_whole(at)] = shape.level[at];
        if (!shape.coordinates.empty()) whole.coordinates[in_whole(at)] = shape.coordinates[at];
    }
    Miscabling& faults = whole.miscabling;
    faults.stray_switches = strays_;
    for (MissingCable& gap : faults.missing) gap = {in_whole(gap.a), in_whole(gap.b), gap.count};
    for (ChannelId& id : faults.surplus) id = in_whole(id);
    for (ChannelId& id : faults.disputed) id = in_whole(id);
    faults.surplus.insert(faults.surplus.end(), surplus_.begin(), surplus_.end());
    for (SwappedCables& swap : faults.swapped)
        swap = {in_whole(swap.first), in_whole(swap.second), swap.one_of_several};
    return whole;
}

}  // namespace ibweave
