// Compares the cables with what a recognised topology calls for.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

using SwitchPairs = std::vector<std::pair<SwitchId, SwitchId>>;

inline SwitchPairs::value_type pair_of(SwitchId a, SwitchId b) {
    return {std::min(a, b), std::max(a, b)};
}

struct CompleteBipartite {
    std::vector<SwitchId> lower;
    std::vector<SwitchId> upper;
};

// The larger on a tie; 1 when there are no values.
unsigned most_common(const std::vector<unsigned>& values);

// Each pair should have the same number of cables. If too few do for that to be the design, the
// others count as unexplained.
void note_miscabling(const SwitchGraph& graph, const SwitchPairs& pairs, Miscabling& found);
void note_miscabling(const SwitchGraph& graph, const CompleteBipartite& block, Miscabling& found);
// Every two members should be joined.
void note_miscabling(const SwitchGraph& graph, const std::vector<SwitchId>& clique, Miscabling& found);

// Notes as surplus each cable between two switches that `belongs` rejects.
void note_strays(const SwitchGraph& graph, const std::function<bool(SwitchId, SwitchId)>& belongs,
                 Miscabling& found);

// One line for each swap, surplus cable, and cable from a switch to itself.
std::vector<std::string> describe_misplaced(const Fabric& fabric, const Miscabling& miscabling);
// One for each pair of switches that lacks cables, which no swap explains.
std::vector<std::string> describe_gaps(const Fabric& fabric, const Miscabling& miscabling);

}  // namespace ibweave
