// The immutable, validated fabric, as flat vectors over dense indices.
//
// Switches are numbered in order of GUID, and endpoints in order of switch and port, so no index depends
// on the order of a file, of discovery or of LIDs.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "fabric/plan.h"

namespace ibweave {

struct Switch {
    NodeId node = kNone;
    Guid guid{};
    unsigned port_count = 0;      // ports 1 to port_count, besides port 0
    ChannelId first_channel{0};   // of port 0
    EndpointId self = kNone;      // port 0; the switch's other endpoints follow it
    unsigned endpoint_count = 0;  // port 0 included
    unsigned host_count = 0;
    unsigned component = 0;  // switches that cables join, healthy or not, share one
};

// Traffic between two hosts is host traffic; all other traffic is management traffic.
// A service is a SHARP aggregation node. A router's port counts as a host.
enum class EndpointKind : std::uint8_t { Host, Service, Switch };

// A port that LIDs lead to. Each port of an adapter is an endpoint of its own.
struct Endpoint {
    EndpointKind kind = EndpointKind::Host;
    NodeId node = kNone;
    Port node_port{};
    Guid guid{};  // of the port
    Lid lid = kNoLid;
    unsigned lid_count = 0;  // 0 while the port has no LID
    SwitchId at = kNone;
    Port switch_port{};

    bool is_host() const { return kind == EndpointKind::Host; }
    Lid lid_at(unsigned offset) const { return static_cast<Lid>(raw(lid) + offset); }
};

// The sending side of one switch port, cabled or not.
struct Channel {
    SwitchId from = kNone;
    SwitchId to = kNone;          // if the cable leads to a switch
    ChannelId reverse = kNone;    // likewise
    EndpointId endpoint = kNone;  // if the port is port 0, or leads to an adapter or router
    CableId cable = kNone;
    Port port{};
    Port peer_port{};

    bool joins_switches() const { return to != kNone; }
};

class Fabric {
public:
    Fabric() : Fabric(FabricPlan{}) {}
    // Throws Error on a plan that contradicts itself or passes a limit of ids.h.
    explicit Fabric(FabricPlan plan);

    const FabricPlan& plan() const { return plan_; }
    const ListBy<SwitchId, Switch>& switches() const { return switches_; }
    const ListBy<EndpointId, Endpoint>& endpoints() const { return endpoints_; }
    const ListBy<ChannelId, Channel>& channels() const { return channels_; }
    // The endpoints of kind Host, ascending.
    const std::vector<EndpointId>& hosts() const { return hosts_; }
    // Adapter ports that are cabled to another adapter. They are no endpoints, and need no tables.
    std::size_t switchless_host_count() const { return switchless_host_count_; }
    unsigned component_count() const { return component_count_; }
    // The highest LID in use, or 0.
    Lid top_lid() const { return static_cast<Lid>(endpoint_by_lid_.size() - 1); }

    // `port` must be at most the switch's port_count.
    ChannelId channel_id(SwitchId at, Port port) const { return switches_[at].first_channel + raw(port); }
    // The switch port that an endpoint hangs on.
    ChannelId channel_to(const Endpoint& end) const { return channel_id(end.at, end.switch_port); }
    const Channel& channel(SwitchId at, Port port) const { return channels_[channel_id(at, port)]; }
    // Indexed by port number, port 0 included.
    std::span<const Channel> ports(SwitchId at) const {
        return {&channels_[switches_[at].first_channel], switches_[at].port_count + 1};
    }
    // `channel` must be cabled.
    const Cable& cable_of(ChannelId channel) const { return plan_.cables[channels_[channel].cable]; }
    const Node& switch_node(SwitchId id) const { return plan_.nodes[switches_[id].node]; }
    const Node& endpoint_node(EndpointId id) const { return plan_.nodes[endpoints_[id].node]; }

    // Each gives kNone when there is none.
    SwitchId find_switch(Guid node_guid) const;
    EndpointId find_endpoint(Guid port_guid) const;
    EndpointId endpoint_of(Lid lid) const {
        return raw(lid) < endpoint_by_lid_.size() ? endpoint_by_lid_[raw(lid)] : kNone;
    }

private:
    void index_switches();
    void index_cables();
    void index_endpoints();
    void add_endpoint(NodeId node, Port node_port, ChannelId channel);
    void index_components();

    FabricPlan plan_;
    ListBy<SwitchId, Switch> switches_;
    ListBy<EndpointId, Endpoint> endpoints_;
    ListBy<ChannelId, Channel> channels_;
    std::vector<EndpointId> hosts_;
    std::vector<EndpointId> endpoint_by_lid_{kNone};
    std::vector<std::pair<Guid, EndpointId>> endpoint_by_guid_;
    std::size_t switchless_host_count_ = 0;
    unsigned component_count_ = 0;
};

// With the same indices. Routing keeps traffic off unhealthy cables.
Fabric with_unhealthy(const Fabric& fabric, const std::vector<CableId>& cables);

}  // namespace ibweave
