// The switches and the cables between them, laid out for graph searches.
#pragma once

#include <span>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// One direction of a cable, seen from the switch that sends.
struct Link {
    ChannelId channel = kNone;
    ChannelId reverse = kNone;
    SwitchId to = kNone;
    Port port{};
    Port peer_port{};

    // The way back to `origin`, where this one starts.
    Link turned(SwitchId origin) const { return {reverse, channel, origin, peer_port, port}; }
};

// A cable from a switch to itself is never part of the graph. The fabric must outlive it.
class SwitchGraph {
public:
    // What is plugged in: the graph to recognise.
    static SwitchGraph cabled(const Fabric& fabric);
    // Less the unhealthy cables, except those without which a switch would be cut off: the graph to route.
    // The switches in `left_out`, which ascend, get no cable.
    static SwitchGraph usable(const Fabric& fabric, const std::vector<SwitchId>& left_out = {});
    // Only the cables that are marked, by CableId.
    SwitchGraph(const Fabric& fabric, const std::vector<bool>& has_cable);

    const Fabric& fabric() const { return *fabric_; }
    std::size_t size() const { return first_channel_.size(); }
    std::size_t link_count() const { return links_.size(); }
    // One past the highest ChannelId.
    std::size_t channel_count() const { return target_.size(); }

    // In order of neighbour, then port.
    std::span<const Link> links(SwitchId at) const {
        return {links_.data() + first_link_[at], links_.data() + first_link_[at + 1]};
    }
    std::span<const Link> all_links() const { return links_; }
    // Each once, ascending.
    const std::vector<SwitchId>& neighbours(SwitchId at) const { return neighbours_[at]; }
    unsigned cables_between(SwitchId a, SwitchId b) const;
    // Of the links; at least 1.
    double fastest_gbps() const;
    unsigned hosts(SwitchId at) const { return hosts_[at]; }
    unsigned component(SwitchId at) const { return fabric_->switches()[at].component; }

    ChannelId channel(SwitchId at, Port port) const { return first_channel_[at] + raw(port); }
    // kNone for a channel that is not a link of this graph.
    SwitchId target(ChannelId channel) const { return target_[channel]; }
    SwitchId origin(const Link& link) const { return target_[link.reverse]; }

private:
    const Fabric* fabric_;
    std::vector<Link> links_;
    std::vector<std::size_t> first_link_;
    std::vector<std::vector<SwitchId>> neighbours_;
    std::vector<ChannelId> first_channel_;
    std::vector<SwitchId> target_;
    std::vector<unsigned> hosts_;
};

}  // namespace ibweave
