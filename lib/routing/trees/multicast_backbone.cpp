#include "routing/trees/multicast_backbone.h"

#include <algorithm>
#include <map>

#include "fabric/names.h"
#include "topology/mismatch.h"

namespace ibweave {
namespace {

// Adds one switch at a time, keeping for each tree channel the arrival classes of the packets that it
// carries.
class BackboneGrower {
public:
    BackboneGrower(const SwitchGraph& graph, const TurnRule& rule)
        : graph_(graph),
          rule_(rule),
          branches_(graph.size()),
          depth_(graph.size(), kNone),
          carried_(graph.channel_count()) {}

    bool has(SwitchId at) const { return depth_[at] != kNone; }
    void plant(SwitchId root) { depth_[root] = 0; }

    // By the shallowest neighbour that will do. Returns the channel to it, or kNone.
    ChannelId attach(SwitchId at, bool legally) {
        std::vector<Link> options;
        for (const Link& link : graph_.links(at)) {
            if (has(link.to)) options.push_back(link);
        }
        std::stable_sort(options.begin(), options.end(),
                         [&](const Link& a, const Link& b) { return depth_[a.to] < depth_[b.to]; });
        for (const Link& up : options) {
            if (legally && !admit(at, up)) continue;
            branches_[at].push_back(up);
            branches_[up.to].push_back(up.turned(at));
            depth_[at] = depth_[up.to] + 1;
            return up.channel;
        }
        return kNone;
    }

private:
    bool admit(SwitchId at, const Link& up) {
        std::vector<std::pair<ChannelId, std::uint8_t>> undo;
        bool legal = rule_.rank(up.channel, 0) != kClosed && rule_.rank(up.reverse, 0) != kClosed;
        std::uint8_t downward = 1;
        for (const Link& other : branches_[up.to]) {
            downward |= 1U << rule_.arrival(other.reverse);
            for (unsigned k = 0; k < rule_.class_count(); ++k) {
                if (carried_[other.reverse] >> k & 1) legal &= climbs(other.reverse, k, up.reverse);
            }
        }
        legal = legal && flood(at, up, 0, undo);
        if (legal) carried_[up.reverse] = downward;
        for (; !legal && !undo.empty(); undo.pop_back()) carried_[undo.back().first] = undo.back().second;
        return legal;
    }

    bool climbs(ChannelId in, unsigned arrival_class, ChannelId out) const {
        return rule_.rank(in, arrival_class) < rule_.rank(out, rule_.arrival(in));
    }

    bool flood(SwitchId from, const Link& link, unsigned arrival_class,
               std::vector<std::pair<ChannelId, std::uint8_t>>& undo) {
        if (carried_[link.channel] >> arrival_class & 1) return true;
        undo.emplace_back(link.channel, carried_[link.channel]);
        carried_[link.channel] |= 1U << arrival_class;
        return std::all_of(branches_[link.to].begin(), branches_[link.to].end(), [&](const Link& onward) {
            return onward.to == from || (climbs(link.channel, arrival_class, onward.channel) &&
                                         flood(link.to, onward, rule_.arrival(link.channel), undo));
        });
    }

    const SwitchGraph& graph_;
    const TurnRule& rule_;
    std::vector<std::vector<Link>> branches_;
    std::vector<unsigned> depth_;
    std::vector<std::uint8_t> carried_;
};

}  // namespace

MulticastBackbone::MulticastBackbone(const SwitchGraph& graph, const TurnRule& rule)
    : upward_(graph.size(), kNone), is_legal_(graph.size()) {
    BackboneGrower grower(graph, rule.wider_for_multicast ? *rule.wider_for_multicast : rule);
    std::vector<bool> has_root(graph.fabric().component_count());
    for (const SwitchId at : rule.growth_order) {
        if (has_root[graph.component(at)]) continue;
        has_root[graph.component(at)] = true;
        grower.plant(at);
        order_.push_back(at);
    }
    for (const bool legally : {true, false}) {
        for (std::size_t before = 0; before != order_.size();) {
            before = order_.size();
            for (const SwitchId at : rule.growth_order) {
                if (grower.has(at)) continue;
                if (!legally && (graph.hosts(at) > 0 || rule.binds_management)) {
                    throw Mismatch("no deadlock-free multicast tree reaches {}",
                                   switch_name(graph.fabric(), at));
                }
                upward_[at] = grower.attach(at, legally);
                is_legal_[at] = legally;
                if (upward_[at] != kNone) order_.push_back(at);
            }
        }
    }
}

MulticastBackbone MulticastBackbone::carried(const Fabric& now, const FabricMatch& is) const {
    MulticastBackbone left;
    left.upward_.assign(now.switches().size(), kNone);
    left.is_legal_.resize(now.switches().size());
    for (const SwitchId was : order_) {
        if (is.switches[was] == kNone) continue;
        left.is_legal_[is.switches[was]] = is_legal_[was];
        left.order_.push_back(is.switches[was]);
        if (upward_[was] != kNone) left.upward_[is.switches[was]] = is.channels[upward_[was]];
    }
    return left;
}

std::vector<std::vector<EndpointId>> MulticastBackbone::split(const Fabric& fabric,
                                                              std::span<const EndpointId> members) const {
    std::map<SwitchId, std::vector<EndpointId>> by_root;
    for (const EndpointId member : members) {
        SwitchId root = fabric.endpoints()[member].at;
        while (upward_[root] != kNone) root = fabric.channels()[upward_[root]].to;
        by_root[root].push_back(member);
    }
    std::vector<std::vector<EndpointId>> parts;
    parts.reserve(by_root.size());
    for (auto& [root, joined] : by_root) parts.push_back(std::move(joined));
    return parts;
}

bool MulticastBackbone::has(const Fabric& fabric, ChannelId channel) const {
    const Channel& out = fabric.channels()[channel];
    return (upward_[out.from] == channel && is_legal_[out.from]) ||
           (upward_[out.to] == out.reverse && is_legal_[out.to]);
}

std::vector<ChannelId> MulticastBackbone::ports_for(const Fabric& fabric,
                                                    std::span<const EndpointId> members) const {
    std::vector<ChannelId> ports;
    std::vector<std::size_t> below(upward_.size());
    std::vector<std::size_t> in_component(fabric.component_count());
    for (const EndpointId id : members) {
        const Endpoint& member = fabric.endpoints()[id];
        ports.push_back(fabric.channel_to(member));
        ++below[member.at];
        ++in_component[fabric.switches()[member.at].component];
    }
    for (auto at = order_.rbegin(); at != order_.rend(); ++at) {
        if (below[*at] == 0 || below[*at] == in_component[fabric.switches()[*at].component]) continue;
        const Channel& up = fabric.channels()[upward_[*at]];
        below[up.to] += below[*at];
        ports.insert(ports.end(), {upward_[*at], up.reverse});
    }
    std::sort(ports.begin(), ports.end());
    ports.erase(std::unique(ports.begin(), ports.end()), ports.end());
    return ports;
}

std::optional<MulticastBackbone> find_backbone(const SwitchGraph& graph, const TurnRule& rule) {
    try {
        return MulticastBackbone(graph, rule);
    } catch (const Mismatch&) {
        return std::nullopt;
    }
}

}  // namespace ibweave
