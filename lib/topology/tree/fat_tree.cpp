#include "topology/tree/fat_tree.h"

#include <algorithm>
#include <bit>
#include <map>

#include "fabric/names.h"
#include "graph/disjoint_sets.h"
#include "topology/miscabling.h"
#include "topology/mismatch.h"
#include "topology/tree/tree_levels.h"

namespace ibweave {
namespace {

using Levels = std::vector<unsigned>;

// Each switch's set when only cables between neighbouring levels from `lowest` to `highest` are kept.
std::vector<SwitchId> parts_between(const SwitchGraph& graph, const Levels& level, unsigned lowest,
                                    unsigned highest) {
    SwitchSets sets(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (level[at] < lowest || level[at] >= highest) continue;
        for (const SwitchId next : graph.neighbours(at)) {
            if (level[next] == level[at] + 1) sets.join(at, next);
        }
    }
    std::vector<SwitchId> part(graph.size());
    for (SwitchId at{0}; at < graph.size(); ++at) part[at] = sets.find(at);
    return part;
}

// Stray cables weaken the case for a tree, so that a ring of five is not taken for one.
void require_hosts_on_leaves(const SwitchGraph& graph, const Levels& level, bool has_strays) {
    std::size_t on_leaves = 0;
    for (SwitchId at{0}; at < graph.size(); ++at) on_leaves += level[at] == 0 ? graph.hosts(at) : 0;
    const std::size_t all = graph.fabric().hosts().size();
    if (all > 0 && (has_strays ? 3 * on_leaves <= 2 * all : 2 * on_leaves <= all)) {
        throw Mismatch("only {} of its {} hosts are on switches that could be leaves", on_leaves, all);
    }
}

// The mark of a tree: going up and then down leads from nearly any leaf to any other.
void require_common_ancestors(const SwitchGraph& graph, FatTree& tree) {
    constexpr std::size_t kSample = 64;
    const Levels& level = tree.shape.level;
    std::vector<std::uint64_t> reached_from(graph.size());
    const std::size_t sample = std::min(kSample, tree.leaves.size());
    for (std::size_t i = 0; i < sample; ++i) {
        reached_from[tree.leaves[i * tree.leaves.size() / sample]] |= std::uint64_t{1} << i;
    }
    const auto spread = [&](unsigned from, unsigned to) {
        for (const Link& link : graph.all_links()) {
            const SwitchId at = graph.origin(link);
            if (level[at] == from && level[link.to] == to) reached_from[link.to] |= reached_from[at];
        }
    };
    for (unsigned l = 1; l < tree.height; ++l) spread(l - 1, l);
    for (unsigned l = tree.height - 1; l > 0; --l) spread(l, l - 1);
    std::size_t joined = 0;
    SwitchId worst = tree.leaves.front();
    for (const SwitchId leaf : tree.leaves) {
        joined += std::popcount(reached_from[leaf]);
        if (std::popcount(reached_from[leaf]) < std::popcount(reached_from[worst])) worst = leaf;
    }
    const std::size_t pairs = sample * (tree.leaves.size() - 1);
    if (5 * (joined - sample) < 3 * pairs) {
        throw Mismatch("only {}% of its pairs of leaves have a switch above both (see {})",
                       100 * (joined - sample) / pairs, switch_name(graph.fabric(), worst));
    }
    if (pairs > 0)
        tree.share_with_ancestor = static_cast<double>(joined - sample) / static_cast<double>(pairs);
}

void order_leaves(const SwitchGraph& graph, FatTree& tree) {
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (tree.shape.level[at] == 0) tree.leaves.push_back(at);
    }
    for (unsigned top = 1; top + 1 < tree.height; ++top) {
        const std::vector<SwitchId> pod = parts_between(graph, tree.shape.level, 0, top);
        std::stable_sort(tree.leaves.begin(), tree.leaves.end(),
                         [&](SwitchId a, SwitchId b) { return pod[a] < pod[b]; });
    }
}

// Numbers the planes of one level, and notes the cables to the level below that are missing or too many.
void survey_level(const SwitchGraph& graph, unsigned upper, FatTree& tree) {
    const Levels& level = tree.shape.level;
    const std::vector<SwitchId> outer = parts_between(graph, level, upper - 1, tree.height);
    const std::vector<SwitchId> inner = parts_between(graph, level, upper, tree.height);
    const std::vector<SwitchId> block = parts_between(graph, level, upper - 1, upper);
    std::map<SwitchId, std::map<SwitchId, unsigned>> planes_within;
    std::map<SwitchId, CompleteBipartite> blocks;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        if (level[at] + 1 == upper) blocks[block[at]].lower.push_back(at);
        if (level[at] != upper) continue;
        blocks[block[at]].upper.push_back(at);
        std::map<SwitchId, unsigned>& planes = planes_within[outer[at]];
        tree.plane[at] = planes.emplace(inner[at], planes.size()).first->second;
        tree.planes_above[upper - 1] = std::max<unsigned>(tree.planes_above[upper - 1], planes.size());
    }
    std::vector<unsigned> trunks;
    for (const auto& [name, members] : blocks) {
        note_miscabling(graph, members, tree.shape.miscabling);
        for (const SwitchId at : members.lower) {
            std::vector<bool> has_parent_in(tree.planes_above[upper - 1]);
            for (const SwitchId parent : graph.neighbours(at)) {
                if (level[parent] != upper) continue;
                tree.regular &= !has_parent_in[tree.plane[parent]];
                has_parent_in[tree.plane[parent]] = true;
                trunks.push_back(graph.cables_between(at, parent));
            }
        }
    }
    tree.cables_above[upper - 1] = most_common(trunks);
}

}  // namespace

FatTree recognise_fat_tree(const SwitchGraph& graph, std::span<const SwitchId> roots) {
    require_connected(graph);
    FatTree tree;
    tree.shape.kind = ShapeKind::FatTree;
    tree.shape.level = roots.size() > 1 ? levels_below(graph, roots) : infer_levels(graph);
    const Levels& level = tree.shape.level;
    tree.height = *std::max_element(level.begin(), level.end()) + 1;
    if (2 * tree.height > kMaxHops) throw Mismatch("it would have {} levels", tree.height);
    note_strays(
        graph, [&](SwitchId a, SwitchId b) { return level[a] + 1 == level[b] || level[b] + 1 == level[a]; },
        tree.shape.miscabling);
    const std::size_t strays = tree.shape.miscabling.surplus.size();
    if (strays > 2 && 8 * strays > graph.link_count()) {
        throw Mismatch("{} of its {} cables do not join neighbouring levels", strays, graph.link_count() / 2);
    }
    require_hosts_on_leaves(graph, level, strays > 0);
    order_leaves(graph, tree);
    require_common_ancestors(graph, tree);
    tree.plane.resize(graph.size());
    tree.planes_above.assign(tree.height, 1);
    tree.cables_above.assign(tree.height, 1);
    for (unsigned upper = 1; upper < tree.height; ++upper) survey_level(graph, upper, tree);
    tree.shape.summary =
        graph.size() == 1
            ? "single switch"
            : fmt::format("{}{}-level fat tree with {} {}", tree.regular ? "" : "irregular ", tree.height,
                          tree.leaves.size(), tree.leaves.size() == 1 ? "leaf" : "leaves");
    return tree;
}

}  // namespace ibweave
