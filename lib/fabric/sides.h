// The two sides of each cable. A side is a port as its counters see it, at a switch or at an adapter.
#pragma once

#include <map>

#include "fabric/fabric.h"

namespace ibweave {

// Twice the cable, plus one for its end b.
using SideId = Index<struct SideTag>;

inline SideId far_side(SideId side) {
    return SideId(side ^ 1U);
}

inline CableId cable_at(SideId side) {
    return CableId(side / 2);
}

// The same port in any capture of a fabric: the node's GUID and the port's number.
using PortKey = std::pair<Guid, Port>;

// The fabric must outlive it.
class Sides {
public:
    explicit Sides(const Fabric& fabric);

    const Fabric& fabric() const { return *fabric_; }
    std::size_t size() const { return channels_.size(); }

    // kNone for a port without a cable.
    SideId of(ChannelId channel) const { return by_channel_[channel]; }
    // The adapter's own side.
    SideId of(EndpointId host) const;
    // By the GUID of the node or of the port, which for a switch is port 0. kNone if there is none.
    SideId find(const PortKey& key) const;
    // Likewise, by its own GUID or that of a port.
    NodeId node_with(Guid guid) const;

    // kNone at an adapter.
    ChannelId channel(SideId side) const { return channels_[side]; }
    // kNone at a switch.
    EndpointId host(SideId side) const;
    const Cable& cable(SideId side) const { return fabric_->plan().cables[cable_at(side)]; }
    CableEnd end(SideId side) const { return side % 2 == 0 ? cable(side).a : cable(side).b; }
    const Node& node(SideId side) const { return fabric_->plan().nodes[end(side).node]; }
    PortKey key(SideId side) const { return {node(side).guid, end(side).port}; }
    double gbps(SideId side) const { return cable(side).rate.gbps(); }

    // "leaf-3" (0x0002c90200000010) port 13 to "spine-1" (0x0002c90200000200) port 4
    std::string name(SideId side) const;

private:
    const Fabric* fabric_;
    ListBy<ChannelId, SideId> by_channel_;
    ListBy<SideId, ChannelId> channels_;
    std::map<PortKey, SideId> by_key_;
};

}  // namespace ibweave
