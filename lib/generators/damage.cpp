#include "generators/damage.h"

#include "fabric/error.h"
#include "fabric/fabric.h"
#include "fabric/shuffler.h"

namespace ibweave::generators {
namespace {

// Whether the neighbours of a switch that is gone still reach each other. Stops as soon as they do.
bool neighbours_stay_joined(const Fabric& fabric, SwitchId removed, std::vector<bool> gone) {
    std::vector<bool> is_neighbour(gone.size());
    std::vector<SwitchId> queue;
    std::size_t unreached = 0;
    for (const Channel& channel : fabric.ports(removed)) {
        if (!channel.joins_switches() || gone[channel.to] || is_neighbour[channel.to]) continue;
        is_neighbour[channel.to] = true;
        queue = {channel.to};
        ++unreached;
    }
    if (queue.empty()) return false;
    gone[queue.front()] = true;
    --unreached;
    for (std::size_t head = 0; head < queue.size() && unreached > 0; ++head) {
        for (const Channel& channel : fabric.ports(queue[head])) {
            if (!channel.joins_switches() || gone[channel.to]) continue;
            gone[channel.to] = true;
            unreached -= is_neighbour[channel.to];
            queue.push_back(channel.to);
        }
    }
    return unreached == 0;
}

std::vector<bool> switches_to_drop(const Fabric& fabric, unsigned count, Shuffler random) {
    std::vector<bool> gone(fabric.switches().size());
    unsigned dropped = 0;
    for (const SwitchId at : random.permutation<SwitchId>(gone.size())) {
        if (dropped == count || fabric.switches()[at].host_count > 0) continue;
        gone[at] = true;
        gone[at] = neighbours_stay_joined(fabric, at, gone);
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
    std::vector<SwitchId> leaders(gone.size());
    std::iota(leaders.begin(), leaders.end(), SwitchId{0});
    const auto leader = [&](SwitchId at) {
        while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
        return at;
    };
    std::vector<CableId> spare;
    for (const ChannelId id : random.permutation<ChannelId>(fabric.channels().size())) {
        const Channel& channel = fabric.channels()[id];
        if (!channel.joins_switches() || channel.reverse < id || gone[channel.from] || gone[channel.to])
            continue;
        const SwitchId a = leader(channel.from), b = leader(channel.to);
        if (a == b) spare.push_back(channel.cable);
        leaders[a] = b;
    }
    if (spare.size() < count)
        throw Error("only {} cables can go and leave it connected; cut fewer", spare.size());
    return {spare.end() - count, spare.end()};
}

}  // namespace

FabricPlan damaged(const FabricPlan& plan, const Faults& faults) {
    const Fabric fabric(plan);
    if (faults.absent > fabric.hosts().size()) {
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
    return without(plan, nodes, cables);
}

}  // namespace ibweave::generators
