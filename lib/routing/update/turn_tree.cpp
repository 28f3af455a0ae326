#include "routing/update/turn_tree.h"

#include <algorithm>
#include <map>

namespace ibweave {
namespace {

// The turns of a growing tree, beside one set of routes.
class TreeTurns {
public:
    TreeTurns(const SwitchGraph& graph, const TurnTree& tree, const RoutesBeside& routes)
        : tree_(tree), routes_(routes), carried_(graph.channel_count()) {}

    // Until keep() or drop().
    bool try_branch(SwitchId parent, const Link& down) {
        for (const ChannelId channel : {down.channel, down.reverse})
            carried_[channel] = routes_.layers(Port{0}, channel);
        return std::ranges::all_of(tree_.branches[parent], [&](const Link& old) {
            return add_turn(old.reverse, carried_[old.reverse], old.port, down.channel) &&
                   add_turns_from(down, old);
        });
    }

    void keep(SwitchId parent, const Link& down) {
        routes_.waits->commit();
        for (const Link& old : tree_.branches[parent]) {
            carried_[down.channel] |= routes_.layers(old.port, down.channel);
            carried_[old.channel] |= routes_.layers(down.port, old.channel);
        }
    }

    void drop() { routes_.waits->roll_back(); }

private:
    bool add_turn(ChannelId held, LayerSet held_on, Port in, ChannelId wanted) {
        return routes_.waits->add(held, held_on, wanted, routes_.layers(in, wanted));
    }

    // Packets from the new branch may put an old one on a further layer, which then waits at the next switch.
    bool add_turns_from(const Link& down, const Link& old) {
        const LayerSet further = routes_.layers(down.port, old.channel) & ~carried_[old.channel];
        const auto goes_on = [&](const Link& next) {
            return next.channel == old.reverse || add_turn(old.channel, further, old.peer_port, next.channel);
        };
        return add_turn(down.reverse, carried_[down.reverse], down.port, old.channel) &&
               (further == 0 || std::ranges::all_of(tree_.branches[old.to], goes_on));
    }

    const TurnTree& tree_;
    const RoutesBeside& routes_;
    std::vector<LayerSet> carried_;  // by channel of the tree
};

}  // namespace

void TurnTree::join(SwitchId parent, const Link& down) {
    branches[parent].push_back(down);
    branches[down.to].push_back(down.turned(parent));
    order.push_back(down.to);
}

TurnTree grow_turn_tree(const SwitchGraph& graph, SwitchId root, const std::vector<RoutesBeside>& all,
                        std::span<const ChannelId> preferred, std::span<const SwitchId> leaves) {
    TurnTree tree{std::vector<std::vector<Link>>(graph.size()), {root}};
    std::vector<TreeTurns> turns;
    turns.reserve(all.size());
    for (const RoutesBeside& routes : all) turns.emplace_back(graph, tree, routes);
    std::vector<std::size_t> preference(graph.channel_count(), preferred.size());
    for (std::size_t i = 0; i < preferred.size(); ++i)
        preference[preferred[i]] = preference[graph.fabric().channels()[preferred[i]].reverse] = i;

    std::multimap<std::size_t, Link> offered;  // by preference, and then breadth first
    const auto offer_links_of = [&](SwitchId at) {
        for (const Link& link :
             std::ranges::binary_search(leaves, at) ? std::span<const Link>() : graph.links(at)) {
            if (!tree.has(link.to)) offered.emplace(preference[link.channel], link);
        }
    };
    for (offer_links_of(root); !offered.empty();) {
        const Link down = offered.extract(offered.begin()).mapped();
        const SwitchId parent = graph.origin(down);
        if (tree.has(down.to)) continue;
        const bool suits =
            std::ranges::all_of(turns, [&](TreeTurns& beside) { return beside.try_branch(parent, down); });
        for (TreeTurns& beside : turns) suits ? beside.keep(parent, down) : beside.drop();
        if (!suits) continue;
        tree.join(parent, down);
        offer_links_of(down.to);
    }
    return tree;
}

}  // namespace ibweave
