#include "topology/host_side.h"

#include <algorithm>
#include <cstdlib>
#include <queue>

#include "graph/search.h"

namespace ibweave {
namespace {

std::vector<bool> place_by_parity(const SwitchGraph& graph) {
    const SwitchId first{0};
    std::vector<bool> side;
    for (const unsigned hops : hops_from(graph, {&first, 1}))
        side.push_back((hops % 2 == 0) == (graph.hosts(first) > 0));
    return side;
}

// Takes the switch whose placed neighbours agree most, so that one stray cable is outvoted.
std::vector<bool> place_by_vote(const SwitchGraph& graph, SwitchId start) {
    std::vector<bool> side(graph.size());
    std::vector<bool> placed(graph.size());
    std::vector<int> votes(graph.size());
    std::priority_queue<std::pair<int, SwitchId>> queue;
    for (queue.emplace(0, start); !queue.empty();) {
        const auto [margin, at] = queue.top();
        queue.pop();
        if (placed[at] || margin != std::abs(votes[at])) continue;
        placed[at] = true;
        side[at] = votes[at] != 0 ? votes[at] > 0 : graph.hosts(at) > 0;
        for (const SwitchId next : graph.neighbours(at)) {
            // Two switches that both have hosts are the likeliest ends of a stray cable.
            const int weight = graph.hosts(at) > 0 && graph.hosts(next) > 0 ? 1 : 2;
            votes[next] += side[at] ? -weight : weight;
            if (!placed[next]) queue.emplace(std::abs(votes[next]), next);
        }
    }
    return side;
}

void flip_outvoted(const SwitchGraph& graph, std::vector<bool>& side) {
    for (bool changed = true; changed;) {
        changed = false;
        for (SwitchId at{0}; at < graph.size(); ++at) {
            std::size_t alike = 0;
            for (const SwitchId next : graph.neighbours(at)) alike += side[next] == side[at];
            if (2 * alike <= graph.neighbours(at).size()) continue;
            side[at] = !side[at];
            changed = true;
        }
    }
}

// Too many for a tree or a KNS. In a large graph, further starts would only slow down each reroute.
bool is_far_from_two_sided(const SwitchGraph& graph, std::size_t stray_links) {
    constexpr std::size_t kFewLinks = 512;
    return graph.link_count() > kFewLinks && 4 * stray_links > graph.link_count();
}

}  // namespace

std::vector<bool> host_side(const SwitchGraph& graph) {
    constexpr std::size_t kStarts = 8, kStartsToGiveUp = 2;
    const auto strays_of = [&](const std::vector<bool>& side) -> std::size_t {
        return std::ranges::count_if(
            graph.all_links(), [&](const Link& link) { return side[link.to] == side[graph.origin(link)]; });
    };
    // Without a stray cable, no vote is needed.
    std::vector<bool> best = place_by_parity(graph);
    std::size_t fewest_strays = strays_of(best) == 0 ? 0 : graph.link_count() + 1;
    for (std::size_t start = 0; start < kStarts && fewest_strays > 0; ++start) {
        if (start >= kStartsToGiveUp && is_far_from_two_sided(graph, fewest_strays)) break;
        std::vector<bool> side = place_by_vote(graph, SwitchId(start * graph.size() / kStarts));
        flip_outvoted(graph, side);
        const std::size_t strays = strays_of(side);
        if (strays >= fewest_strays) continue;
        fewest_strays = strays;
        best = std::move(side);
    }
    long host_lead = 0;
    long switch_lead = 0;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        host_lead += (best[at] ? 1L : -1L) * graph.hosts(at);
        switch_lead += best[at] ? 1 : -1;
    }
    if (host_lead < 0 || (host_lead == 0 && switch_lead < 0)) best.flip();
    return best;
}

}  // namespace ibweave
