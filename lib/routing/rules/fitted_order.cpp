// The last switch of an up/down order can have no route through it. So we take away the switch with the
// fewest routes through it, and repeat on what is left, which must stay connected.
#include "routing/rules/fitted_order.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "graph/search.h"

namespace ibweave {
namespace {

// How many destinations use each turn, in either direction.
class TurnCounts {
public:
    TurnCounts(const Problem& problem, const ForwardingTables& tables, bool free_first_hop)
        : fabric_(problem.fabric()), counts_(problem.graph.size()) {
        const SwitchGraph& graph = problem.graph;
        for (SwitchId at{0}; at < graph.size(); ++at) counts_[at].resize(width(at) * width(at));
        std::vector<const Channel*> out(graph.size());
        std::vector<std::uint8_t> counted(graph.size());
        for (std::size_t lid = 1; lid < tables.lid_count(); ++lid) {
            const std::span<const Port> tree = tables.toward(static_cast<Lid>(lid));
            std::fill(counted.begin(), counted.end(), !free_first_hop);
            for (SwitchId at{0}; at < graph.size(); ++at) {
                out[at] = tree[at] == kNoPort ? nullptr : &fabric_.channel(at, tree[at]);
                if (out[at] != nullptr && !out[at]->joins_switches()) out[at] = nullptr;
                if (out[at] != nullptr) counted[out[at]->to] = true;
            }
            for (SwitchId at{0}; at < graph.size(); ++at) {
                if (out[at] == nullptr || !counted[at] || out[out[at]->to] == nullptr) continue;
                ++counts_[out[at]->to][index(out[at]->to, out[at]->peer_port, tree[out[at]->to])];
            }
        }
    }

    std::uint32_t between(SwitchId at, Port a, Port b) const { return counts_[at][index(at, a, b)]; }

private:
    std::size_t width(SwitchId at) const { return fabric_.switches()[at].port_count + 1; }
    std::size_t index(SwitchId at, Port a, Port b) const {
        return raw(std::min(a, b)) * width(at) + raw(std::max(a, b));
    }

    const Fabric& fabric_;
    std::vector<std::vector<std::uint32_t>> counts_;
};

}  // namespace

std::vector<SwitchId> fitted_order(const Problem& problem, const ForwardingTables& tables,
                                   bool free_first_hop, const std::vector<SwitchId>& preferred) {
    const SwitchGraph& graph = problem.graph;
    const TurnCounts turns(problem, tables, free_first_hop);
    using Key = std::tuple<std::uint64_t, std::size_t, SwitchId>;  // routes through it, places from the end
    std::vector<Key> key(graph.size());
    for (std::size_t i = 0; i < preferred.size(); ++i) {
        const SwitchId at = preferred[i];
        std::uint64_t through = 0;
        for (const Link& a : graph.links(at)) {
            for (const Link& b : graph.links(at))
                through += a.port < b.port ? turns.between(at, a.port, b.port) : 0;
        }
        key[at] = {through, preferred.size() - i, at};
    }
    std::set<Key> remaining(key.begin(), key.end());
    std::vector<bool> gone(graph.size());
    std::vector<SwitchId> order;
    while (!remaining.empty()) {
        const SwitchId last =
            std::get<2>(*std::find_if(remaining.begin(), remaining.end(), [&](const Key& candidate) {
                return stays_connected_without(graph, std::get<2>(candidate), gone);
            }));
        remaining.erase(key[last]);
        order.push_back(last);
        for (const Link& link : graph.links(last)) {
            if (gone[link.to]) continue;
            remaining.erase(key[link.to]);
            for (const Link& other : graph.links(link.to)) {
                if (!gone[other.to] && other.to != last)
                    std::get<0>(key[link.to]) -= turns.between(link.to, link.peer_port, other.port);
            }
            remaining.insert(key[link.to]);
        }
        gone[last] = true;
    }
    std::reverse(order.begin(), order.end());
    return order;
}

}  // namespace ibweave
