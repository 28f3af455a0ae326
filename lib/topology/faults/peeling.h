// Switches that hang off a topology without being part of it: spares, or a storage switch under two leaves.
#pragma once

#include "graph/switch_graph.h"
#include "topology/shape.h"

namespace ibweave {

// Sets of switches that may be the strays, each ascending. The first is part of all the others.
std::vector<std::vector<SwitchId>> choices_of_strays(const SwitchGraph& graph);

// A fabric less some switches, their hosts, and the cables of some channels. The whole fabric must outlive
// it.
class Peeled {
public:
    Peeled(const Fabric& whole, std::vector<SwitchId> strays, std::vector<ChannelId> surplus = {});

    const Fabric& core() const { return core_; }
    // A shape of core(), in the indices of the whole fabric. Strays are on level 0.
    Shape on_whole_fabric(const Shape& shape) const;

private:
    SwitchId in_whole(SwitchId at) const { return whole_.find_switch(core_.switches()[at].guid); }
    ChannelId in_whole(ChannelId id) const;

    const Fabric& whole_;
    std::vector<SwitchId> strays_;
    std::vector<ChannelId> surplus_;
    Fabric core_;
};

}  // namespace ibweave
