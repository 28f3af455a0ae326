#include "graph/switch_graph.h"

#include <algorithm>

#include "graph/disjoint_sets.h"

namespace ibweave {

SwitchGraph SwitchGraph::cabled(const Fabric& fabric) {
    return {fabric, std::vector<bool>(fabric.plan().cables.size(), true)};
}

SwitchGraph SwitchGraph::usable(const Fabric& fabric, const std::vector<SwitchId>& left_out) {
    std::vector<bool> has_cable(fabric.plan().cables.size());
    std::vector<Channel> unhealthy;
    SwitchSets joined(fabric.switches().size());
    for (const Channel& channel : fabric.channels()) {
        if (!channel.joins_switches() || std::ranges::binary_search(left_out, channel.from) ||
            std::ranges::binary_search(left_out, channel.to))
            continue;
        if (fabric.plan().cables[channel.cable].is_to_be_used()) {
            has_cable[channel.cable] = true;
            joined.join(channel.from, channel.to);
        } else {
            unhealthy.push_back(channel);
        }
    }
    // Hosts that are cut off get all their cables back; a switch without hosts needs only one.
    std::vector<bool> has_hosts(fabric.switches().size());
    for (const EndpointId host : fabric.hosts()) has_hosts[joined.find(fabric.endpoints()[host].at)] = true;
    for (const Channel& channel : unhealthy) {
        const SwitchId a = joined.find(channel.from);
        const SwitchId b = joined.find(channel.to);
        has_cable[channel.cable] = a != b && has_hosts[a] && has_hosts[b];
    }
    for (const Channel& channel : unhealthy) {
        if (has_cable[channel.cable]) joined.join(channel.from, channel.to);
    }
    for (const Channel& channel : unhealthy) {
        if (joined.join(channel.from, channel.to)) has_cable[channel.cable] = true;
    }
    return {fabric, has_cable};
}

SwitchGraph::SwitchGraph(const Fabric& fabric, const std::vector<bool>& has_cable)
    : fabric_(&fabric), first_link_{0}, target_(fabric.channels().size(), kNone) {
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        first_channel_.push_back(fabric.switches()[at].first_channel);
        hosts_.push_back(fabric.switches()[at].host_count);
        for (const Channel& out : fabric.ports(at)) {
            if (!out.joins_switches() || out.to == at || !has_cable[out.cable]) continue;
            links_.push_back({channel(at, out.port), out.reverse, out.to, out.port, out.peer_port});
            target_[links_.back().channel] = out.to;
        }
        std::stable_sort(links_.begin() + first_link_.back(), links_.end(),
                         [](const Link& a, const Link& b) { return a.to < b.to; });
        first_link_.push_back(links_.size());
        std::vector<SwitchId>& near = neighbours_.emplace_back();
        for (const Link& link : links(at)) {
            if (near.empty() || near.back() != link.to) near.push_back(link.to);
        }
    }
}

unsigned SwitchGraph::cables_between(SwitchId a, SwitchId b) const {
    const std::span<const Link> all = links(a);
    return std::count_if(all.begin(), all.end(), [&](const Link& link) { return link.to == b; });
}

double SwitchGraph::fastest_gbps() const {
    double fastest = 1;
    for (const Link& link : links_) fastest = std::max(fastest, fabric_->cable_of(link.channel).rate.gbps());
    return fastest;
}

}  // namespace ibweave
