#include "routing/update/common_routes.h"

#include <algorithm>
#include <optional>

#include "routing/rules/turn_rule.h"

namespace ibweave {
namespace {

constexpr LayerSet kAllLayers = 0xFF;

// For each order, the layers of a channel from which the rest of the route climbs it.
using Onward = std::array<LayerSet, 2>;

class CommonRouter {
public:
    CommonRouter(const Transition& transition, const SwitchGraph& graph,
                 const std::array<const ChannelOrder*, 2>& orders, const TurnTree& tree)
        : hindrances_(transition.hindrances),
          graph_(graph),
          orders_(orders),
          tree_(tree),
          along_tree_(graph.size()),
          hops_(graph.size()),
          load_(graph.channel_count()) {}

    void route(SwitchId destination, std::span<const Port> held, std::span<Port> ports) {
        if (std::exchange(destination_, destination) != destination) survey();
        held_ = held;
        is_pinned_.assign(graph_.size(), false);
        for (SwitchId stranded = attach_all(); stranded != kNone; stranded = attach_all()) {
            for (SwitchId at = stranded; at != destination; at = along_tree_[at].to) is_pinned_[at] = true;
        }
        std::vector<double> weight(graph_.size());
        for (auto at = attached_.rbegin(); *at != destination; ++at) {
            const Link& link = hops_[*at]->link;
            ports[*at] = link.port;
            weight[*at] += graph_.hosts(*at);
            weight[link.to] += weight[*at];
            peak_ = std::max(peak_, load_[link.channel] += weight[*at]);
        }
    }

private:
    struct Hop {
        Link link;
        Onward onward{};
        double cost = 0;
    };

    // Breadth first from the destination.
    template <class LinksOf, class Visit>
    void spread(const LinksOf& links_of, const Visit& visit) const {
        std::vector<bool> is_met(graph_.size());
        is_met[destination_] = true;
        std::vector<SwitchId> queue{destination_};
        for (std::size_t i = 0; i < queue.size(); ++i) {
            for (const Link& link : links_of(queue[i])) {
                if (is_met[link.to] || hindrances_.is_fixed(link.to)) continue;
                is_met[link.to] = true;
                queue.push_back(link.to);
                visit(link.to, link.turned(queue[i]));
            }
        }
    }

    void survey() {
        nearest_first_.clear();
        spread([&](SwitchId at) { return graph_.links(at); },
               [&](SwitchId at, const Link&) { nearest_first_.push_back(at); });
        spread([&](SwitchId at) { return std::span(tree_.branches[at]); },
               [&](SwitchId at, const Link& back) { along_tree_[at] = back; });
    }

    LayerSet onward_from(const Link& link, std::size_t which) const {
        if (link.to == destination_) return kAllLayers;
        const ChannelOrder& order = *orders_[which];
        const Hop& next = *hops_[link.to];
        const LayerSet wanted =
            order.layers != nullptr ? order.layers->of(link.peer_port, next.link.channel) : 1;
        if ((wanted & ~next.onward[which]) != 0) return 0;
        std::uint32_t ceiling = kTopRank;
        LayerSet below = 0;
        for (unsigned layer = 0; layer < order.layer_count(); ++layer) {
            if ((wanted >> layer & 1) != 0)
                ceiling = std::min(ceiling, order.place(next.link.channel, layer));
        }
        for (unsigned layer = 0; layer < order.layer_count(); ++layer)
            below |= (order.place(link.channel, layer) < ceiling) << layer;
        return below;
    }

    // A channel at the peak costs as much as several hops.
    Hop hop_by(const Link& link) const {
        constexpr double kHopsForPeak = 4;
        return {link,
                {onward_from(link, 0), onward_from(link, 1)},
                hops_[link.to]->cost + 1 + kHopsForPeak * load_[link.channel] / peak_};
    }

    bool is_legal(SwitchId at, const Hop& hop) const {
        for (std::size_t which = 0; which < orders_.size(); ++which) {
            const TurnLayers* layers = orders_[which]->layers;
            const LayerSet own =
                graph_.hosts(at) > 0 && layers != nullptr ? layers->from_hosts(hop.link.channel) : 0;
            if (hop.onward[which] == 0 || (own & ~hop.onward[which]) != 0) return false;
        }
        return true;
    }

    // With all behind it that are pinned to it, or can keep their entries.
    void attach(SwitchId first, const Hop& hop) {
        hops_[first] = hop;
        attached_.push_back(first);
        for (std::size_t i = attached_.size() - 1; i < attached_.size(); ++i) {
            const SwitchId at = attached_[i];
            for (const Link& link : graph_.links(at)) {
                const SwitchId behind = link.to;
                const Port port = is_pinned_[behind] ? along_tree_[behind].port : held_[behind];
                if (hops_[behind] || port != link.peer_port || hindrances_.is_fixed(behind)) continue;
                const Hop kept = hop_by(link.turned(at));
                if (!is_pinned_[behind] && !is_legal(behind, kept)) continue;
                hops_[behind] = kept;
                attached_.push_back(behind);
            }
        }
    }

    bool attach_by_cheapest(SwitchId at, bool legally) {
        std::optional<Hop> best;
        for (const Link& link : graph_.links(at)) {
            if (!hops_[link.to]) continue;
            const Hop hop = hop_by(link);
            if ((!legally || is_legal(at, hop)) && (!best || hop.cost < best->cost)) best = hop;
        }
        if (best) attach(at, *best);
        return best.has_value();
    }

    // Returns a switch with hosts that is left over, or kNone. No host traffic crosses the others that are.
    SwitchId attach_all() {
        std::ranges::fill(hops_, std::nullopt);
        attached_.clear();
        attach(destination_, {});
        for (const bool legally : {true, false}) {
            for (bool has_grown = true; std::exchange(has_grown, false);) {
                for (const SwitchId at : nearest_first_) {
                    if (hops_[at]) continue;
                    if (!legally && graph_.hosts(at) > 0) return at;
                    has_grown |= attach_by_cheapest(at, legally);
                }
            }
        }
        return kNone;
    }

    const Hindrances& hindrances_;
    const SwitchGraph& graph_;
    std::array<const ChannelOrder*, 2> orders_;
    const TurnTree& tree_;

    SwitchId destination_ = kNone;
    std::vector<SwitchId> nearest_first_;
    std::vector<Link> along_tree_;
    std::span<const Port> held_;
    std::vector<bool> is_pinned_;  // to the tree
    std::vector<std::optional<Hop>> hops_;
    std::vector<SwitchId> attached_;  // each after the one that it forwards to
    std::vector<double> load_;
    double peak_ = 1;
};

}  // namespace

ChannelOrder ChannelOrder::up_down(const SwitchGraph& graph, const std::vector<SwitchId>& switches) {
    const TurnRule rule = up_down_rule(graph, switches);
    ChannelOrder order;
    for (ChannelId id{0}; id < graph.channel_count(); ++id) order.places.push_back(rule.rank(id, 0));
    return order;
}

ChannelOrder ChannelOrder::of(const SwitchGraph& graph, const Dependencies& waits, const TurnLayers& layers) {
    ChannelOrder order{&layers, {}};
    for (ChannelId id{0}; id < graph.channel_count(); ++id) {
        for (unsigned layer = 0; layer < layers.count(); ++layer)
            order.places.push_back(waits.place(id, layer));
    }
    return order;
}

ForwardingTables common_routes(const Transition& transition, const SwitchGraph& graph,
                               const std::array<const ChannelOrder*, 2>& orders, const TurnTree& tree,
                               const ForwardingTables& held) {
    ForwardingTables tables = transition.to.unicast;
    CommonRouter router(transition, graph, orders, tree);
    for (const EndpointId id : transition.fabric.hosts()) {
        const Endpoint& host = transition.fabric.endpoints()[id];
        for (unsigned offset = 0; offset < host.lid_count; ++offset) {
            const Lid lid = host.lid_at(offset);
            if (tables.port(host.at, lid) == host.switch_port)
                router.route(host.at, held.toward(lid), tables.toward(lid));
        }
    }
    return tables;
}

}  // namespace ibweave
