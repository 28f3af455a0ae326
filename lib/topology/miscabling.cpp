#include "topology/miscabling.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "fabric/names.h"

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
    if (usual == 0 || 3 * conforming < 2 * pairs.size()) return;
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
    if (std::max(block.lower.size(), block.upper.size()) > kMaxPorts) return;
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

std::vector<std::string> describe(const Fabric& fabric, const Miscabling& miscabling) {
    std::vector<std::string> lines;
    for (const MissingCable& gap : miscabling.missing) {
        lines.push_back(
            fmt::format("{} missing between {} and {}, going by the rest of the fabric; check it, unless "
                        "that is by design",
                        gap.count == 1 ? "a cable is" : fmt::format("{} cables are", gap.count),
                        switch_name(fabric, gap.a), switch_name(fabric, gap.b)));
    }
    for (const ChannelId extra : miscabling.surplus) {
        lines.push_back(
            fmt::format("the cable from {} to {} is more than the topology calls for; check that it is meant",
                        port_name(fabric, extra), port_name(fabric, fabric.channels()[extra].reverse)));
    }
    for (const Channel& channel : fabric.channels()) {
        if (channel.to != channel.from || channel.port > channel.peer_port) continue;
        lines.push_back(
            fmt::format("{} is cabled to itself, port {} to port {}; the cable is not used and can go",
                        switch_name(fabric, channel.from), raw(channel.port), raw(channel.peer_port)));
    }
    return lines;
}

}  // namespace ibweave
