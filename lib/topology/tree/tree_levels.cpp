#include "topology/tree/tree_levels.h"

#include <algorithm>

#include "graph/search.h"
#include "topology/host_side.h"

namespace ibweave {
namespace {

// Well-filled switches on the hosts' side are leaves. One with few hosts may be a top switch instead, so it
// counts here only if it lies away from the well-filled ones.
std::vector<SwitchId> sure_leaves(const SwitchGraph& graph, const std::vector<bool>& side) {
    unsigned most_hosts = 0;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (side[at]) most_hosts = std::max(most_hosts, graph.hosts(at));
    }
    const auto well_filled = [&](SwitchId at) { return 2 * graph.hosts(at) > most_hosts || most_hosts == 0; };
    std::vector<bool> above_leaf(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (!side[at] || !well_filled(at)) continue;
        for (const SwitchId next : graph.neighbours(at)) above_leaf[next] = true;
    }
    std::vector<SwitchId> leaves;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (!side[at]) continue;
        const std::vector<SwitchId>& near = graph.neighbours(at);
        const bool apart = std::none_of(near.begin(), near.end(), [&](SwitchId s) { return above_leaf[s]; });
        if (well_filled(at) || (graph.hosts(at) > 0 && apart)) leaves.push_back(at);
    }
    return leaves;
}

class LevelSearch {
public:
    explicit LevelSearch(const SwitchGraph& graph)
        : graph_(graph), side_(host_side(graph)), level_(graph.size(), kNone), shared_(graph.size()) {}

    std::vector<unsigned> run() {
        std::vector<SwitchId> row = sure_leaves(graph_, side_);
        for (const SwitchId leaf : row) level_[leaf] = 0;
        for (unsigned level = 1; !row.empty(); ++level) row = place_row_above(row, level);
        // What only stray cables reach.
        std::replace(level_.begin(), level_.end(), unsigned{kNone}, 0U);
        return level_;
    }

private:
    std::vector<SwitchId> place_row_above(const std::vector<SwitchId>& row, unsigned level) {
        std::vector<SwitchId> found;
        for (const SwitchId at : row) {
            for (const SwitchId next : graph_.neighbours(at)) {
                if (level_[next] != kNone || side_[next] == side_[at]) continue;
                level_[next] = level;
                found.push_back(next);
            }
        }
        if (level < 2) return found;
        const auto lower = std::stable_partition(found.begin(), found.end(),
                                                 [&](SwitchId at) { return !has_twin_below(at, level); });
        for (auto at = lower; at != found.end(); ++at) level_[*at] = level - 2;
        place_empty_subtrees({lower, found.end()});
        found.erase(lower, found.end());
        return found;
    }

    // A switch with no hosts below it is first met from its parents. It shows by having the same parents as
    // a switch two levels down, where a true top switch joins neighbours that share no child.
    bool has_twin_below(SwitchId at, unsigned level) {
        const std::vector<SwitchId>& around = graph_.neighbours(at);
        const bool leads_on =
            std::any_of(around.begin(), around.end(), [&](SwitchId s) { return level_[s] == kNone; });
        // A leaf has nothing beyond it. This is a line card of a director that serves one island.
        if (level == 2 && leads_on) return false;
        std::size_t parents = 0;
        std::vector<SwitchId> touched;
        for (const SwitchId parent : graph_.neighbours(at)) {
            if (level_[parent] != level - 1) continue;
            ++parents;
            for (const SwitchId child : graph_.neighbours(parent)) {
                if (level_[child] == level - 2 && shared_[child]++ == 0) touched.push_back(child);
            }
        }
        bool twin = false;
        for (const SwitchId child : touched) {
            if (!twin && 2 * shared_[child] > parents) {
                const std::vector<SwitchId>& near = graph_.neighbours(child);
                const std::size_t its_parents = std::count_if(
                    near.begin(), near.end(), [&](SwitchId s) { return level_[s] == level - 1; });
                twin = shared_[child] > 1 || its_parents == 1;
                twin &= 2 * shared_[child] >= its_parents;
            }
            shared_[child] = 0;
        }
        return twin;
    }

    void place_empty_subtrees(std::vector<SwitchId> todo) {
        breadth_first(graph_, todo, [&](SwitchId from, SwitchId to) {
            if (level_[to] != kNone) return Meeting::Pass;
            level_[to] = level_[from] > 0 ? level_[from] - 1 : 1;
            return Meeting::Enter;
        });
    }

    const SwitchGraph& graph_;
    std::vector<bool> side_;
    std::vector<unsigned> level_;
    std::vector<std::size_t> shared_;
};

}  // namespace

std::vector<unsigned> infer_levels(const SwitchGraph& graph) {
    return LevelSearch(graph).run();
}

std::vector<unsigned> levels_below(const SwitchGraph& graph, std::span<const SwitchId> roots) {
    std::vector<unsigned> level = hops_from(graph, roots);
    unsigned deepest = 0;
    for (const unsigned depth : level) deepest = depth == kNone ? deepest : std::max(deepest, depth);
    for (unsigned& depth : level) depth = depth == kNone ? 0 : deepest - depth;
    return level;
}

}  // namespace ibweave
