#include "routing/repair/implied_rule.h"

#include <algorithm>

#include "routing/repair/tree_audit.h"
#include "routing/trees/multicast_backbone.h"
#include "routing/update/turn_tree.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// With the old layers, and every channel closed. Inputs with the same layers form an arrival class.
std::optional<TurnRule> unranked_rule(const SwitchGraph& graph, const OldRoutes& old) {
    using Layers = std::vector<unsigned>;  // by link of the switch
    std::vector<std::vector<Layers>> classes(graph.size());
    std::vector<unsigned> arrival(graph.channel_count());
    std::size_t class_count = 1;
    for (SwitchId at{0}; at < graph.size(); ++at) {
        const auto class_of = [&](Port in) {
            Layers layers;
            for (const Link& out : graph.links(at)) layers.push_back(old.layer(in, out.channel));
            const std::size_t found = std::ranges::find(classes[at], layers) - classes[at].begin();
            if (found == classes[at].size()) classes[at].push_back(std::move(layers));
            return found;
        };
        class_of(Port{0});
        for (const Link& link : graph.links(at)) arrival[link.reverse] = class_of(link.port);
        class_count = std::max(class_count, classes[at].size());
    }
    if (class_count > kMaxArrivalClasses) return std::nullopt;

    TurnRule rule(graph, class_count);
    for (SwitchId at{0}; at < graph.size(); ++at) {
        classes[at].resize(class_count, Layers(classes[at].front()));
        for (std::size_t i = 0; i < graph.links(at).size(); ++i) {
            const ChannelId out = graph.links(at)[i].channel;
            rule.set_arrival(out, arrival[out]);
            for (unsigned k = 0; k < class_count; ++k) rule.set(out, k, classes[at][k][i], kClosed);
        }
    }
    return rule;
}

Dependencies waits_of(const SwitchGraph& graph, const OldRoutes& old, const TurnRule& rule,
                      std::span<const Destination> destinations) {
    Dependencies waits(graph.fabric(), rule.layer_count());
    TreeAudit audit(graph);
    std::vector<std::uint8_t> classes_followed(graph.size());
    for (const Destination& to : destinations) {
        const ConstTree tree = old.tables().toward(to.lid);
        audit.inspect(tree, to.at, nullptr);
        std::ranges::fill(classes_followed, 0);
        for (SwitchId source{0}; source < graph.size(); ++source) {
            if (!audit.is_sound(source) || !rule.binds(graph, source, to.at)) continue;
            unsigned k = 0;
            for (SwitchId at = source; at != to.at && (classes_followed[at] >> k & 1) == 0;) {
                classes_followed[at] |= 1U << k;
                const ChannelId held = graph.channel(at, tree[at]);
                const LayerSet held_on = 1U << rule.layer(held, k);
                at = graph.target(held);
                k = rule.arrival(held);
                if (at == to.at) break;
                const ChannelId wanted = graph.channel(at, tree[at]);
                waits.add(held, held_on, wanted, 1U << rule.layer(wanted, k));
            }
        }
    }
    return waits;
}

// Where `near` has the layer for a channel, its rank; else that of its first class, after all lower layers.
std::uint64_t rank_near(const TurnRule& near, ChannelId channel, unsigned layer) {
    for (unsigned k = 0; k < near.class_count(); ++k) {
        if (near.layer(channel, k) == layer) return near.rank(channel, k);
    }
    return std::uint64_t{layer} * kTopRank + near.rank(channel, 0);
}

// Unicast routes do not show the turns that multicast took. This grows a tree from `root`, and adds those of
// its turns to the waits, where they close no cycle. Returns the switches as they joined.
std::vector<SwitchId> make_room_for_tree(const SwitchGraph& graph, const TurnRule& rule, SwitchId root,
                                         Dependencies& waits) {
    const auto layers = [&](Port in, ChannelId out) {
        const ChannelId by = graph.fabric().channel(graph.fabric().channels()[out].from, in).reverse;
        return static_cast<LayerSet>(1U << rule.layer(out, by == kNone ? 0 : rule.arrival(by)));
    };
    return grow_turn_tree(graph, root, layers, waits).order;
}

// False if the waits have a cycle.
bool rank_by(Dependencies& waits, const SwitchGraph& graph, const TurnRule& near, TurnRule& rule) {
    const TurnRule& widest = near.wider_for_multicast ? *near.wider_for_multicast : near;
    if (!waits.sort([&](ChannelId channel, unsigned layer) { return rank_near(widest, channel, layer); }))
        return false;
    for (const Link& link : graph.all_links()) {
        for (unsigned k = 0; k < rule.class_count(); ++k) {
            const unsigned layer = rule.layer(link.channel, k);
            rule.set(link.channel, k, layer, 1 + waits.place(link.channel, layer));
        }
    }
    return true;
}

}  // namespace

std::optional<TurnRule> implied_rule(const Problem& problem, const OldRoutes& old, const TurnRule& near,
                                     Management management) {
    const SwitchGraph& graph = problem.graph;
    std::optional<TurnRule> rule = unranked_rule(graph, old);
    if (!rule) return std::nullopt;
    rule->binds_management = management == Management::Bound;
    rule->growth_order = near.growth_order;

    Dependencies waits = waits_of(graph, old, *rule, old.destinations());
    if (!rank_by(waits, graph, near, *rule)) {
        if (management != Management::Ignored) return std::nullopt;
        waits = waits_of(graph, old, *rule, std::span(old.destinations()).subspan(problem.management.size()));
        if (!rank_by(waits, graph, near, *rule)) return std::nullopt;
    }
    const std::size_t roots = std::min(graph.size(), RerouteTuning::roots_for_a_tree(graph.link_count()));
    for (std::size_t i = 0; !has_a_multicast_tree(graph, *rule); ++i) {
        if (i == roots) return std::nullopt;
        Dependencies with_tree = waits;
        std::vector<SwitchId> order = make_room_for_tree(graph, *rule, near.growth_order[i], with_tree);
        for (const SwitchId at : near.growth_order) {
            if (std::ranges::find(order, at) == order.end()) order.push_back(at);
        }
        rule->growth_order = std::move(order);
        rank_by(with_tree, graph, near, *rule);
    }
    return rule;
}

}  // namespace ibweave
