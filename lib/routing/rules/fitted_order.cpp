// The last switch of an up/down order can have no route through it. So we take away the switch with the
// fewest routes through it, and repeat on what is left, which must stay connected.
#include "routing/rules/fitted_order.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "graph/search.h"

namespace ibweave {
namespace {

// The weight of each turn, in either direction.
class TurnWeights {
public:
    explicit TurnWeights(const Fabric& fabric) : fabric_(fabric), weights_(fabric.switches().size()) {
        for (SwitchId at{0}; at < weights_.size(); ++at) weights_[at].resize(width(at) * width(at));
    }

    void add(SwitchId at, Port a, Port b, std::uint64_t weight) { weights_[at][index(at, a, b)] += weight; }
    std::uint64_t between(SwitchId at, Port a, Port b) const { return weights_[at][index(at, a, b)]; }

private:
    std::size_t width(SwitchId at) const { return fabric_.switches()[at].port_count + 1; }
    std::size_t index(SwitchId at, Port a, Port b) const {
        return raw(std::min(a, b)) * width(at) + raw(std::max(a, b));
    }

    const Fabric& fabric_;
    std::vector<std::vector<std::uint64_t>> weights_;
};

// Each destination that uses a turn counts once.
TurnWeights turns_of_tables(const Fabric& fabric, const ForwardingTables& tables, bool free_first_hop) {
    TurnWeights turns(fabric);
    std::vector<const Channel*> out(fabric.switches().size());
    std::vector<std::uint8_t> counted(out.size());
    for (std::size_t lid = 1; lid < tables.lid_count(); ++lid) {
        const std::span<const Port> tree = tables.toward(static_cast<Lid>(lid));
        std::fill(counted.begin(), counted.end(), !free_first_hop);
        for (SwitchId at{0}; at < out.size(); ++at) {
            out[at] = tree[at] == kNoPort ? nullptr : &fabric.channel(at, tree[at]);
            if (out[at] != nullptr && !out[at]->joins_switches()) out[at] = nullptr;
            if (out[at] != nullptr) counted[out[at]->to] = true;
        }
        for (SwitchId at{0}; at < out.size(); ++at) {
            if (out[at] == nullptr || !counted[at] || out[out[at]->to] == nullptr) continue;
            turns.add(out[at]->to, out[at]->peer_port, tree[out[at]->to], 1);
        }
    }
    return turns;
}

// In whole 2^-16 parts of a pair, towards a sample of the switches.
TurnWeights turns_of_shortest_routes(const Problem& problem) {
    constexpr std::uint64_t kParts = 1 << 16;
    const SwitchGraph& graph = problem.graph;
    const Senders& senders = problem.demand.leading();
    TurnWeights turns(problem.fabric());
    const std::size_t stride =
        1 + senders.switches.size() * graph.link_count() / problem.budget.fitting_effort;
    std::vector<std::uint64_t> on_each_way_out(graph.size());
    std::vector<const Link*> nearer;
    for (std::size_t i = 0; i < senders.switches.size(); i += stride) {
        std::vector<SwitchId> order{senders.switches[i]};
        std::vector<unsigned> hops(graph.size(), kNone);
        hops[order.front()] = 0;
        breadth_first(graph, order, [&](SwitchId from, SwitchId to) {
            if (hops[to] != kNone) return Meeting::Pass;
            hops[to] = hops[from] + 1;
            return Meeting::Enter;
        });
        for (std::size_t j = order.size(); j-- > 1;) {
            const SwitchId at = order[j];
            nearer.clear();
            for (const Link& link : graph.links(at)) {
                if (hops[link.to] < hops[at]) nearer.push_back(&link);
            }
            std::uint64_t flow = kParts * senders.weight[at] * senders.weight[order.front()];
            for (const Link& in : graph.links(at)) {
                if (hops[in.to] <= hops[at] || on_each_way_out[in.to] == 0) continue;
                flow += on_each_way_out[in.to];
                for (const Link* out : nearer)
                    turns.add(at, in.port, out->port, on_each_way_out[in.to] / nearer.size());
            }
            on_each_way_out[at] = flow / nearer.size();
        }
    }
    return turns;
}

std::vector<SwitchId> order_sparing(const SwitchGraph& graph, const TurnWeights& turns,
                                    const std::vector<SwitchId>& preferred) {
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

}  // namespace

std::vector<SwitchId> fitted_order(const Problem& problem, const ForwardingTables& tables,
                                   bool free_first_hop, const std::vector<SwitchId>& preferred) {
    return order_sparing(problem.graph, turns_of_tables(problem.fabric(), tables, free_first_hop), preferred);
}

std::vector<SwitchId> order_for_shortest_routes(const Problem& problem,
                                                const std::vector<SwitchId>& preferred) {
    return order_sparing(problem.graph, turns_of_shortest_routes(problem), preferred);
}

}  // namespace ibweave
