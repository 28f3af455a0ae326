// Recognises a Megafly (Dragonfly+): two-level fat trees whose spines hold the global cables.
#include <algorithm>
#include <set>

#include "fabric/names.h"
#include "topology/groups/groups.h"
#include "topology/miscabling.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

constexpr unsigned kLeafLevel = 0;
constexpr unsigned kSpineLevel = 1;

// Fullest first, so that a spine with a few hosts is known for a spine before its turn comes.
std::vector<unsigned> levels_around_hosts(const SwitchGraph& graph) {
    std::vector<SwitchId> by_hosts(graph.size());
    std::iota(by_hosts.begin(), by_hosts.end(), SwitchId{0});
    std::stable_sort(by_hosts.begin(), by_hosts.end(),
                     [&](SwitchId a, SwitchId b) { return graph.hosts(a) > graph.hosts(b); });
    std::vector<unsigned> level(graph.size(), kNone);
    for (const SwitchId at : by_hosts) {
        if (graph.hosts(at) == 0 || level[at] != kNone) continue;
        level[at] = kLeafLevel;
        for (const SwitchId next : graph.neighbours(at)) level[next] = kSpineLevel;
    }
    return level;
}

SwitchSets join_leaves_to_spines(const SwitchGraph& graph, const std::vector<unsigned>& level) {
    SwitchSets sets(graph.size());
    for (const Link& link : graph.all_links()) {
        if (level[graph.origin(link)] == kLeafLevel && level[link.to] == kSpineLevel) {
            sets.join(graph.origin(link), link.to);
        }
    }
    return sets;
}

// Of the switches with no hosts near, those that touch several groups are spines; the rest are empty leaves.
void level_empty_switches(const SwitchGraph& graph, std::vector<unsigned>& level) {
    SwitchSets known = join_leaves_to_spines(graph, level);
    const std::vector<unsigned> before = level;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (before[at] != kNone) continue;
        std::set<SwitchId> touched;
        for (const SwitchId next : graph.neighbours(at)) {
            if (before[next] == kSpineLevel) touched.insert(known.find(next));
        }
        level[at] = touched.size() > 1 ? kSpineLevel : kLeafLevel;
    }
}

}  // namespace

Groups recognise_megafly(const SwitchGraph& graph) {
    require_connected(graph);
    Groups groups;
    groups.shape.kind = ShapeKind::Megafly;
    std::vector<unsigned>& level = groups.shape.level = levels_around_hosts(graph);
    level_empty_switches(graph, level);
    std::size_t on_spines = 0;
    for (SwitchId at{0}; at < graph.size(); ++at) on_spines += level[at] == kSpineLevel ? graph.hosts(at) : 0;
    if (4 * on_spines > graph.fabric().hosts().size()) {
        throw Mismatch("{} of its hosts are on switches that would be spines", on_spines);
    }
    SwitchSets trees = join_leaves_to_spines(graph, level);
    adopt_groups(graph, trees, groups);
    for (const std::vector<SwitchId>& group : groups.members) {
        CompleteBipartite tree;
        for (const SwitchId at : group) (level[at] == kLeafLevel ? tree.lower : tree.upper).push_back(at);
        if (tree.lower.empty()) {
            throw Mismatch("{} has neither hosts nor leaves", switch_name(graph.fabric(), group.front()));
        }
        note_miscabling(graph, tree, groups.shape.miscabling);
    }
    groups.shape.summary = fmt::format("Megafly of {} groups", groups.members.size());
    return groups;
}

}  // namespace ibweave
