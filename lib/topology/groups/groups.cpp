#include "topology/groups/groups.h"

#include <algorithm>
#include <map>

#include "topology/miscabling.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Any switch of a group could have held a missing global cable. The likeliest is the one of the group's
// top level with the fewest cables, counting those already blamed on it.
SwitchId likeliest_end(const Groups& groups, unsigned group, std::vector<std::size_t>& cables) {
    const std::vector<SwitchId>& members = groups.members[group];
    const SwitchId end = *std::min_element(members.begin(), members.end(), [&](SwitchId a, SwitchId b) {
        return std::pair(groups.shape.level[b], cables[a]) < std::pair(groups.shape.level[a], cables[b]);
    });
    ++cables[end];
    return end;
}

void note_missing_globals(const SwitchGraph& graph, const std::vector<unsigned>& trunks, Groups& groups) {
    const unsigned usual = most_common(trunks);
    if (4 * static_cast<std::size_t>(std::count(trunks.begin(), trunks.end(), usual)) < 3 * trunks.size())
        return;
    std::vector<std::size_t> cables(graph.size());
    for (const Link& link : graph.all_links())
        cables[link.to] += groups.of(link.to) != groups.of(graph.origin(link));
    auto trunk = trunks.begin();
    for (unsigned b = 0; b < groups.members.size(); ++b) {
        for (unsigned a = 0; a < b; ++a, ++trunk) {
            for (unsigned present = *trunk; present < usual; ++present) {
                groups.shape.miscabling.missing.push_back(
                    {likeliest_end(groups, a, cables), likeliest_end(groups, b, cables)});
            }
        }
    }
}

}  // namespace

void adopt_groups(const SwitchGraph& graph, SwitchSets& sets, Groups& groups) {
    std::map<SwitchId, int> number;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        const int group = number.emplace(sets.find(at), number.size()).first->second;
        groups.members.resize(number.size());
        groups.members[group].push_back(at);
        groups.shape.coordinates.push_back({group});
    }
    const std::size_t count = groups.members.size();
    if (count < 2 || 2 * count > graph.size()) throw Mismatch("its switches do not form two or more groups");
    std::vector<unsigned> trunks(count * (count - 1) / 2);
    for (const Link& link : graph.all_links()) {
        const std::size_t a = groups.of(graph.origin(link));
        const std::size_t b = groups.of(link.to);
        if (a < b) ++trunks[b * (b - 1) / 2 + a];
    }
    const std::size_t apart = std::count(trunks.begin(), trunks.end(), 0);
    if (4 * apart > trunks.size()) {
        throw Mismatch("{} of its {} pairs of groups have no cable between them", apart, trunks.size());
    }
    note_missing_globals(graph, trunks, groups);
}

}  // namespace ibweave
