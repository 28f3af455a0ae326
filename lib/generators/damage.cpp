#include "generators/damage.h"

#include "base/error.h"
#include "base/shuffler.h"
#include "fabric/fabric.h"
#include "fabric/names.h"
#include "graph/disjoint_sets.h"
#include "graph/search.h"

namespace ibweave::generators {
namespace {

std::vector<bool> switches_to_drop(const Fabric& fabric, unsigned count, Shuffler random) {
    std::vector<bool> gone(fabric.switches().size());
    const SwitchGraph graph = SwitchGraph::cabled(fabric);
    unsigned dropped = 0;
    for (const SwitchId at : random.permutation<SwitchId>(gone.size())) {
        if (dropped == count || fabric.switches()[at].host_count > 0) continue;
        const bool is_last =
            std::ranges::all_of(graph.neighbours(at), [&](SwitchId near) { return gone[near]; });
        gone[at] = !is_last && stays_connected_without(graph, at, gone);
        dropped += gone[at];
    }
    if (dropped < count) {
        throw Error("only {} switches without hosts could go and leave it connected; drop fewer", dropped);
    }
    return gone;
}

// Keeps a random spanning tree, and cuts the last of the cables that it does not need.
std::vector<CableId> cables_to_cut(const Fabric& fabric, const std::vector<bool>& gone, unsigned count,
                                   Shuffler random) {
    SwitchSets joined(gone.size());
    std::vector<CableId> spare;
    for (const ChannelId id : random.permutation<ChannelId>(fabric.channels().size())) {
        const Channel& channel = fabric.channels()[id];
        if (!channel.joins_switches() || channel.reverse < id || gone[channel.from] || gone[channel.to])
            continue;
        if (!joined.join(channel.from, channel.to)) spare.push_back(channel.cable);
    }
    if (spare.size() < count)
        throw Error("only {} cables can go and leave it connected; cut fewer", spare.size());
    return {spare.end() - count, spare.end()};
}

}  // namespace

FabricPlan damaged(const FabricPlan& plan, const Faults& faults) {
    const Fabric fabric(plan);
    if (std::size_t{faults.absent} + faults.spare > fabric.hosts().size()) {
        throw Error("it has only {} hosts; make fewer absent", fabric.hosts().size());
    }
    // A stream for each kind of fault, so that more of one kind moves none of another.
    const std::vector<bool> gone = switches_to_drop(fabric, faults.drop, Shuffler(faults.seed ^ 0xD0000000));
    const std::vector<CableId> cables =
        cables_to_cut(fabric, gone, faults.cut, Shuffler(faults.seed ^ 0xC0000000));
    const std::vector<unsigned> hosts = Shuffler(faults.seed ^ 0xA0000000).permutation(fabric.hosts().size());
    std::vector<NodeId> nodes;
    for (SwitchId at{0}; at < gone.size(); ++at) {
        if (gone[at]) nodes.push_back(fabric.switches()[at].node);
    }
    for (unsigned i = 0; i < faults.absent; ++i)
        nodes.push_back(fabric.endpoints()[fabric.hosts()[hosts[i]]].node);
    std::vector<EndpointId> by_name = fabric.hosts();
    std::ranges::sort(by_name, in_name_order, [&](EndpointId id) -> const std::string& {
        return fabric.endpoint_node(id).description;
    });
    for (const EndpointId id : std::span(by_name).last(faults.spare))
        nodes.push_back(fabric.endpoints()[id].node);
    return without(plan, nodes, cables);
}

}  // namespace ibweave::generators
