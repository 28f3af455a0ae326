// Recognises a Dragonfly by growing cliques from the cables that lie in the most triangles.
#include <algorithm>

#include "topology/groups/groups.h"
#include "topology/miscabling.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

SwitchPairs pairs_by_triangles(const SwitchGraph& graph) {
    std::vector<std::tuple<int, SwitchId, SwitchId>> ranked;
    std::vector<SwitchId> next_to(graph.size(), kNone);
    for (SwitchId a{0}; a < graph.size(); ++a) {
        for (const SwitchId b : graph.neighbours(a)) next_to[b] = a;
        for (const SwitchId b : graph.neighbours(a)) {
            if (b < a) continue;
            int triangles = 0;
            for (const SwitchId third : graph.neighbours(b)) triangles += next_to[third] == a;
            ranked.emplace_back(-triangles, a, b);
        }
    }
    std::sort(ranked.begin(), ranked.end());
    if (ranked.empty() || std::get<0>(ranked.front()) == 0) {
        throw Mismatch("no three of its switches are cabled each to each, as in a group");
    }
    SwitchPairs pairs;
    for (const auto& [triangles, a, b] : ranked) pairs.emplace_back(a, b);
    return pairs;
}

SwitchSets grow_cliques(const SwitchGraph& graph) {
    SwitchSets sets(graph.size());
    std::vector<std::vector<SwitchId>> members(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) members[at] = {at};
    const SwitchPairs pairs = pairs_by_triangles(graph);
    // The second pass takes in switches that lack a cable to the clique's first members.
    for (int pass = 0; pass < 2; ++pass) {
        for (const auto& [a, b] : pairs) {
            const SwitchId kept = std::min(sets.find(a), sets.find(b));
            const SwitchId merged = std::max(sets.find(a), sets.find(b));
            if (kept == merged) continue;
            std::size_t joined = 0;
            for (const SwitchId at : members[merged]) {
                for (const SwitchId next : graph.neighbours(at)) joined += sets.find(next) == kept;
            }
            if (2 * joined <= members[kept].size() * members[merged].size()) continue;
            sets.join(kept, merged);
            members[kept].insert(members[kept].end(), members[merged].begin(), members[merged].end());
        }
    }
    return sets;
}

}  // namespace

Groups recognise_dragonfly(const SwitchGraph& graph) {
    require_connected(graph);
    Groups groups;
    groups.shape.kind = ShapeKind::Dragonfly;
    groups.shape.level.assign(graph.size(), 0);
    SwitchSets cliques = grow_cliques(graph);
    adopt_groups(graph, cliques, groups);
    if (5 * groups.members.size() > 2 * graph.size()) throw Mismatch("most of its switches are in no clique");
    for (const std::vector<SwitchId>& group : groups.members)
        note_miscabling(graph, group, groups.shape.miscabling);
    groups.shape.summary = fmt::format("Dragonfly of {} groups", groups.members.size());
    return groups;
}

}  // namespace ibweave
