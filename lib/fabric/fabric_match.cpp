#include "fabric/fabric_match.h"

#include <algorithm>
#include <map>

namespace ibweave {
namespace {

ListBy<EndpointId, EndpointId> match_endpoints(const Fabric& of, const Fabric& in) {
    ListBy<EndpointId, EndpointId> found;
    for (const Endpoint& endpoint : of.endpoints()) found.push_back(in.find_endpoint(endpoint.guid));
    const auto place = [](const Fabric& fabric, EndpointId id) {
        return std::pair(fabric.endpoint_node(id).guid, fabric.endpoints()[id].node_port);
    };
    std::map<std::pair<Guid, Port>, EndpointId> unmatched;
    for (EndpointId id{0}; id < in.endpoints().size(); ++id) {
        if (of.find_endpoint(in.endpoints()[id].guid) == kNone) unmatched.emplace(place(in, id), id);
    }
    for (EndpointId id{0}; id < found.size(); ++id) {
        if (found[id] != kNone) continue;
        if (const auto match = unmatched.find(place(of, id)); match != unmatched.end())
            found[id] = match->second;
    }
    return found;
}

}  // namespace

FabricMatch::FabricMatch(const Fabric& of, const Fabric& in)
    : endpoints(match_endpoints(of, in)), lids(raw(of.top_lid()) + 1, kNoLid) {
    for (const Switch& at : of.switches()) switches.push_back(in.find_switch(at.guid));
    const auto leads_to_the_same = [&](const Channel& own, const Channel& other) {
        if (own.joins_switches())
            return other.joins_switches() && switches[own.to] == other.to && own.peer_port == other.peer_port;
        if (own.endpoint != kNone)
            return other.endpoint != kNone && endpoints[own.endpoint] == other.endpoint;
        return other.cable == kNone;
    };
    for (const Channel& channel : of.channels()) {
        const SwitchId at = switches[channel.from];
        const bool exists = at != kNone && raw(channel.port) <= in.switches()[at].port_count;
        ports.push_back(exists ? in.channel_id(at, channel.port) : kNone);
        channels.push_back(exists && leads_to_the_same(channel, in.channels()[ports.back()]) ? ports.back()
                                                                                             : kNone);
    }
    for (EndpointId id{0}; id < endpoints.size(); ++id) {
        if (endpoints[id] == kNone) continue;
        const Endpoint &own = of.endpoints()[id], &other = in.endpoints()[endpoints[id]];
        for (unsigned offset = 0; offset < std::min(own.lid_count, other.lid_count); ++offset)
            lids[raw(own.lid_at(offset))] = other.lid_at(offset);
    }
}

ForwardingTables FabricMatch::carry(const ForwardingTables& tables) const {
    ForwardingTables carried(switches.size(), lids.size());
    for (std::size_t own = 0; own < lids.size(); ++own) {
        if (lids[own] == kNoLid || raw(lids[own]) >= tables.lid_count()) continue;
        const std::span<const Port> source = tables.toward(lids[own]);
        std::ranges::transform(switches, carried.toward(static_cast<Lid>(own)).begin(),
                               [source](SwitchId at) { return at == kNone ? kNoPort : source[at]; });
    }
    return carried;
}

}  // namespace ibweave
