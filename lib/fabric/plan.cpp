#include "fabric/plan.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <set>

#include "base/error.h"

namespace ibweave {

std::size_t assign_missing_lids(FabricPlan& plan, unsigned lmc) {
    if (lmc > kMaxLmc) throw Error("LMC {} is above the limit of {}; lower it", lmc, kMaxLmc);
    std::vector<bool> taken(kMaxUnicastLid + 1);
    std::vector<Address*> missing;
    for (Node& node : plan.nodes) {
        for (Address& address : node.addresses) {
            if (address.lid == kNoLid) {
                address.lmc = node.kind == NodeKind::Switch ? 0 : lmc;
                missing.push_back(&address);
                continue;
            }
            const unsigned end = raw(address.lid) + (1U << std::min<unsigned>(address.lmc, kMaxLmc));
            for (unsigned lid = raw(address.lid); lid < end && lid <= kMaxUnicastLid; ++lid)
                taken[lid] = true;
        }
    }
    std::stable_sort(missing.begin(), missing.end(),
                     [](const Address* a, const Address* b) { return a->guid < b->guid; });
    std::array<unsigned, kMaxLmc + 1> last_tried{};
    for (Address* address : missing) {
        const unsigned count = 1U << address->lmc;
        unsigned& base = last_tried[address->lmc];
        do {
            base += count;
            if (base + count - 1 > kMaxUnicastLid) {
                throw Error(
                    "the fabric needs more than the {} unicast LIDs of a subnet; lower the LMC or split it",
                    kMaxUnicastLid);
            }
        } while (std::count(taken.begin() + base, taken.begin() + base + count, true) > 0);
        std::fill_n(taken.begin() + base, count, true);
        address->lid = static_cast<Lid>(base);
    }
    return missing.size();
}

FabricPlan without(const FabricPlan& plan, const std::vector<NodeId>& nodes,
                   const std::vector<CableId>& cables) {
    const std::set<NodeId> gone_nodes(nodes.begin(), nodes.end());
    const std::set<CableId> gone_cables(cables.begin(), cables.end());
    FabricPlan left;
    std::vector<std::bitset<256>> cabled(plan.nodes.size());
    for (CableId id{0}; id < plan.cables.size(); ++id) {
        const Cable& cable = plan.cables[id];
        if (gone_cables.contains(id) || gone_nodes.contains(cable.a.node) ||
            gone_nodes.contains(cable.b.node)) {
            continue;
        }
        left.cables.push_back(cable);
        for (const auto& end : {cable.a, cable.b}) cabled[end.node][raw(end.port)] = true;
    }
    std::vector<NodeId> renumbered(plan.nodes.size(), kNone);
    for (NodeId id{0}; id < plan.nodes.size(); ++id) {
        Node node = plan.nodes[id];
        if (node.kind != NodeKind::Switch) {
            std::erase_if(node.addresses, [&](const Address& at) { return !cabled[id][raw(at.port)]; });
        }
        if (gone_nodes.contains(id) || node.addresses.empty()) continue;
        renumbered[id] = left.nodes.next_id();
        left.nodes.push_back(std::move(node));
    }
    for (Cable& cable : left.cables) {
        cable.a.node = renumbered[cable.a.node];
        cable.b.node = renumbered[cable.b.node];
    }
    return left;
}

std::vector<CableId> inactive_cables(const FabricPlan& plan) {
    std::vector<CableId> found;
    for (CableId id{0}; id < plan.cables.size(); ++id) {
        if (!plan.cables[id].active) found.push_back(id);
    }
    return found;
}

}  // namespace ibweave
