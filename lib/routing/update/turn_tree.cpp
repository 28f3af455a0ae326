#include "routing/update/turn_tree.h"

#include <algorithm>
#include <map>

namespace ibweave {
namespace {

class TreeTurns {
public:
    TreeTurns(const SwitchGraph& graph, const TurnTree& tree, const LayersOfTurn& layers, Dependencies& waits)
        : tree_(tree), layers_(layers), waits_(waits), carried_(graph.channel_count()) {}

    // Adds all turns between the branch and those that its parent has, or none.
    bool try_branch(SwitchId parent, const Link& down) {
        for (const ChannelId channel : {down.channel, down.reverse})
            carried_[channel] = layers_(Port{0}, channel);
        const bool fits = std::ranges::all_of(tree_.branches[parent], [&](const Link& old) {
            return add_turn(old.reverse, carried_[old.reverse], old.port, down.channel) &&
                   add_turns_from(down, old);
        });
        if (!fits) {
            waits_.roll_back();
            return false;
        }
        waits_.commit();
        for (const Link& old : tree_.branches[parent]) {
            carried_[down.channel] |= layers_(old.port, down.channel);
            carried_[old.channel] |= layers_(down.port, old.channel);
        }
        return true;
    }

private:
    bool add_turn(ChannelId held, LayerSet held_on, Port in, ChannelId wanted) {
        return waits_.add(held, held_on, wanted, layers_(in, wanted));
    }

    // Packets from the new branch may put an old one on a further layer, which then waits at the next switch.
    bool add_turns_from(const Link& down, const Link& old) {
        const LayerSet further = layers_(down.port, old.channel) & ~carried_[old.channel];
        const auto goes_on = [&](const Link& next) {
            return next.channel == old.reverse || add_turn(old.channel, further, old.peer_port, next.channel);
        };
        return add_turn(down.reverse, carried_[down.reverse], down.port, old.channel) &&
               (further == 0 || std::ranges::all_of(tree_.branches[old.to], goes_on));
    }

    const TurnTree& tree_;
    const LayersOfTurn& layers_;
    Dependencies& waits_;
    std::vector<LayerSet> carried_;  // by channel of the tree
};

}  // namespace

void TurnTree::join(SwitchId parent, const Link& down) {
    branches[parent].push_back(down);
    branches[down.to].push_back(down.turned(parent));
    order.push_back(down.to);
}

TurnTree grow_turn_tree(const SwitchGraph& graph, SwitchId root, const LayersOfTurn& layers,
                        Dependencies& waits, std::span<const ChannelId> preferred,
                        std::span<const SwitchId> leaves) {
    TurnTree tree{std::vector<std::vector<Link>>(graph.size()), {root}};
    TreeTurns turns(graph, tree, layers, waits);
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
        if (tree.has(down.to) || !turns.try_branch(parent, down)) continue;
        tree.join(parent, down);
        offer_links_of(down.to);
    }
    return tree;
}

}  // namespace ibweave
