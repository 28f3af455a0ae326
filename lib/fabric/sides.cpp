#include "fabric/sides.h"

#include "fabric/names.h"

namespace ibweave {

Sides::Sides(const Fabric& fabric)
    : fabric_(&fabric),
      by_channel_(fabric.channels().size(), kNone),
      channels_(2 * fabric.plan().cables.size(), kNone) {
    for (SideId side{0}; side < size(); ++side) {
        const Node& at = node(side);
        const Port port = end(side).port;
        by_key_[key(side)] = side;
        if (at.kind == NodeKind::Switch) {
            channels_[side] = fabric.channel_id(fabric.find_switch(at.guid), port);
            by_channel_[channels_[side]] = side;
        }
        for (const Address& address : at.addresses) {
            if (address.port == port || at.kind == NodeKind::Switch)
                by_key_.try_emplace({address.guid, port}, side);
        }
    }
}

SideId Sides::of(EndpointId host) const {
    const Endpoint& endpoint = fabric_->endpoints()[host];
    return far_side(of(fabric_->channel_to(endpoint)));
}

SideId Sides::find(const PortKey& key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? SideId(kNone) : found->second;
}

NodeId Sides::node_with(Guid guid) const {
    if (const SwitchId id = fabric_->find_switch(guid); id != kNone) return fabric_->switches()[id].node;
    const auto found = by_key_.lower_bound({guid, Port{0}});
    return found != by_key_.end() && found->first.first == guid ? end(found->second).node : NodeId(kNone);
}

EndpointId Sides::host(SideId side) const {
    const ChannelId toward = channel(far_side(side));
    return toward == kNone ? EndpointId(kNone) : fabric_->channels()[toward].endpoint;
}

std::string Sides::name(SideId side) const {
    return cable_end_name(fabric_->plan(), end(side)) + " to " +
           cable_end_name(fabric_->plan(), end(far_side(side)));
}

}  // namespace ibweave
