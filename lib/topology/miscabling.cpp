#include "topology/miscabling.h"

#include <algorithm>
#include <map>

namespace ibweave {

unsigned most_common(const std::vector<unsigned>& values) {
    std::map<unsigned, std::size_t> counts;
    for (const unsigned value : values) ++counts[value];
    std::pair<std::size_t, unsigned> best{0, 1};
    for (const auto& [value, count] : counts) best = std::max(best, {count, value});
    return best.second;
}

void note_miscabling(const SwitchGraph& graph, const SwitchPairs& pairs, Miscabling& found) {
    std::vector<unsigned> cables;
    for (const auto& [a, b] : pairs) cables.push_back(graph.cables_between(a, b));
    const unsigned usual = most_common(cables);
    const std::size_t conforming = std::count(cables.begin(), cables.end(), usual);
    if (usual == 0 || 3 * conforming < 2 * pairs.size()) {
        found.unexplained += usual == 0 ? conforming : pairs.size() - conforming;
        return;
    }
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const auto [a, b] = pairs[i];
        if (cables[i] < usual) found.missing.push_back({a, b, usual - cables[i]});
        if (cables[i] <= usual) continue;
        unsigned seen = 0;
        for (const Link& link : graph.links(a)) {
            if (link.to == b && ++seen > usual) found.surplus.push_back(link.channel);
        }
    }
}

void note_miscabling(const SwitchGraph& graph, const CompleteBipartite& block, Miscabling& found) {
    if (const std::size_t wider = std::max(block.lower.size(), block.upper.size()); wider > kMaxPorts) {
        found.unexplained += wider;
        return;
    }
    SwitchPairs pairs;
    for (const SwitchId lower : block.lower) {
        for (const SwitchId upper : block.upper) pairs.emplace_back(lower, upper);
    }
    note_miscabling(graph, pairs, found);
}

void note_miscabling(const SwitchGraph& graph, const std::vector<SwitchId>& clique, Miscabling& found) {
    SwitchPairs pairs;
    for (std::size_t i = 0; i < clique.size(); ++i) {
        for (std::size_t j = i + 1; j < clique.size(); ++j) pairs.emplace_back(clique[i], clique[j]);
    }
    note_miscabling(graph, pairs, found);
}

void note_strays(const SwitchGraph& graph, const std::function<bool(SwitchId, SwitchId)>& belongs,
                 Miscabling& found) {
    for (const Link& link : graph.all_links()) {
        const SwitchId at = graph.origin(link);
        if (at < link.to && !belongs(at, link.to)) found.surplus.push_back(link.channel);
    }
}

}  // namespace ibweave
