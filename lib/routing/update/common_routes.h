// Routes that climb two orders of the channels at once, so that tables under either order can change to them
// without a loss.
#pragma once

#include <array>

#include "routing/update/turn_tree.h"

namespace ibweave {

struct ChannelOrder {
    // Up towards the front of `switches`, and then down, on whatever layers.
    static ChannelOrder up_down(const SwitchGraph& graph, const std::vector<SwitchId>& switches);
    // `waits` are sorted, and `layers` outlive the order.
    static ChannelOrder of(const SwitchGraph& graph, const Dependencies& waits, const TurnLayers& layers);

    unsigned layer_count() const { return layers != nullptr ? layers->count() : 1; }
    std::uint32_t place(ChannelId channel, unsigned layer) const {
        return places[channel * layer_count() + layer];
    }

    const TurnLayers* layers = nullptr;
    std::vector<std::uint32_t> places;
};

// Routes to hosts keep the entries of `held` where they can. Every path of `tree` must climb both orders: it
// takes what finds no other way. Other LIDs, and the fixed switches, get the entries of `transition.to`.
ForwardingTables common_routes(const Transition& transition, const SwitchGraph& graph,
                               const std::array<const ChannelOrder*, 2>& orders, const TurnTree& tree,
                               const ForwardingTables& held);

}  // namespace ibweave
