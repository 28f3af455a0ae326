#include "routing/update/turn_tree.h"

#include <algorithm>
#include <map>

namespace ibweave {
namespace {

class TurnTreeGrower {
public:
    TurnTreeGrower(const SwitchGraph& graph, const TreeGrowth& growth, Dependencies& waits)
        : graph_(graph),
          growth_(growth),
          waits_(waits),
          preference_(graph.channel_count(), growth.preferred.size()),
          carried_(graph.channel_count()) {
        for (std::size_t i = 0; i < growth.preferred.size(); ++i) {
            const ChannelId channel = growth.preferred[i];
            preference_[channel] = preference_[graph.fabric().channels()[channel].reverse] = i;
        }
    }

    TurnTree grow(SwitchId root) && {
        tree_ = {std::vector<std::vector<Link>>(graph_.size()), {root}};
        offer_links_of(root);
        while (!offered_.empty()) {
            const Link down = offered_.extract(offered_.begin()).mapped();
            if (tree_.has(down.to) || !add_turns_with(down)) continue;
            tree_.join(graph_.origin(down), down);
            offer_links_of(down.to);
        }
        waits_.commit();
        return std::move(tree_);
    }

private:
    void offer_links_of(SwitchId at) {
        if (std::ranges::binary_search(growth_.leaves, at)) return;
        for (const Link& link : graph_.links(at)) {
            if (!tree_.has(link.to)) offered_.emplace(preference_[link.channel], link);
        }
    }

    bool add_turn(ChannelId held, LayerSet held_on, Port in, ChannelId wanted) {
        return waits_.add(held, held_on, wanted, growth_.layers(in, wanted));
    }

    // Packets from the new branch may put an old one on a further layer, which then waits at the next switch.
    bool add_turns_from(const Link& down, const Link& old) {
        const LayerSet further = growth_.layers(down.port, old.channel) & ~carried_[old.channel];
        const auto goes_on = [&](const Link& next) {
            return next.channel == old.reverse || add_turn(old.channel, further, old.peer_port, next.channel);
        };
        return add_turn(down.reverse, carried_[down.reverse], down.port, old.channel) &&
               (further == 0 || std::ranges::all_of(tree_.branches[old.to], goes_on));
    }

    bool add_turns_with(const Link& down) {
        const std::vector<Link>& others = tree_.branches[graph_.origin(down)];
        for (const ChannelId channel : {down.channel, down.reverse})
            carried_[channel] = growth_.layers(Port{0}, channel);
        waits_.commit();
        for (const Link& old : others) {
            if (add_turn(old.reverse, carried_[old.reverse], old.port, down.channel) &&
                add_turns_from(down, old))
                continue;
            waits_.roll_back();
            return false;
        }
        for (const Link& old : others) {
            carried_[down.channel] |= growth_.layers(old.port, down.channel);
            carried_[old.channel] |= growth_.layers(down.port, old.channel);
        }
        return true;
    }

    const SwitchGraph& graph_;
    const TreeGrowth& growth_;
    Dependencies& waits_;
    std::vector<std::size_t> preference_;       // by channel; the lowest first
    std::vector<LayerSet> carried_;             // by channel of the tree
    std::multimap<std::size_t, Link> offered_;  // by preference, and then breadth first
    TurnTree tree_;
};

}  // namespace

void TurnTree::join(SwitchId parent, const Link& down) {
    branches[parent].push_back(down);
    branches[down.to].push_back(down.turned(parent));
    order.push_back(down.to);
}

TurnTree grow_turn_tree(const SwitchGraph& graph, SwitchId root, const TreeGrowth& growth,
                        Dependencies& waits) {
    return TurnTreeGrower(graph, growth, waits).grow(root);
}

}  // namespace ibweave
