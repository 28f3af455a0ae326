#include "counters/flow_view.h"

namespace ibweave::counters {

FlowView::FlowView(const Sides& of_sides, const Activity& of_activity, const ForwardingTables* of_tables)
    : sides(of_sides), fabric(of_sides.fabric()), activity(of_activity), tables(of_tables) {
    for (SideId side{0}; side < sides.size(); ++side) {
        is_full_.push_back(activity.ports[side].busy >= kFull);
        gbps_.push_back(activity.ports[side].busy.value_or(0) * sides.gbps(side));
    }
    if (tables != nullptr) find_turns();
    find_waiting();
}

// A port that is nearly as busy as the root behind it has little time left to wait in.
void FlowView::find_waiting() {
    constexpr double kHeldBack = 0.002;
    std::vector<SideId> found;
    for (SideId side{0}; side < sides.size(); ++side) {
        waits_.push_back(activity.ports[side].waits());
        if (waits_.back()) found.push_back(side);
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const SideId out : full_outputs(found[next])) {
            if (waits_[out] || !(activity.ports[out].waiting >= kHeldBack) || full_outputs(out).empty())
                continue;
            waits_[out] = true;
            found.push_back(out);
        }
    }
}

void FlowView::find_turns() {
    onward_.resize(fabric.channels().size());
    for (const EndpointId host : fabric.hosts()) {
        const Endpoint& to = fabric.endpoints()[host];
        for (unsigned offset = 0; offset < to.lid_count && receives(host); ++offset) {
            const std::span<const Port> tree = tree_toward(to.lid_at(offset));
            for (SwitchId at{0}; at < tree.size(); ++at) {
                if (raw(tree[at]) > fabric.switches()[at].port_count) continue;
                const ChannelId channel = fabric.channel_id(at, tree[at]);
                if (const SwitchId next = fabric.channels()[channel].to; next != kNone)
                    onward_[channel][raw(tree[next])] = true;
            }
        }
    }
}

bool FlowView::can_feed(SideId in, SideId out) const {
    if (in == far_side(out)) return false;
    const ChannelId channel = sides.channel(in);
    // A switch that routes adaptively may take any port, whatever its table says.
    if (tables == nullptr || channel == kNone || onward_[channel].none() ||
        sides.node(in).adaptivity == Adaptivity::On || sides.node(out).adaptivity == Adaptivity::On)
        return true;
    return onward_[channel][raw(sides.end(out).port)];
}

std::vector<SideId> FlowView::full_outputs(SideId in) const {
    const ChannelId back = sides.channel(far_side(in));
    std::vector<SideId> found = back == kNone ? std::vector<SideId>() : outputs(fabric.channels()[back].from);
    std::erase_if(found, [&](SideId out) { return !is_full(out) || !can_feed(in, out); });
    return found;
}

std::vector<SideId> FlowView::outputs(SwitchId at) const {
    std::vector<SideId> found;
    for (const Channel& port : fabric.ports(at)) {
        if (port.cable != kNone) found.push_back(sides.of(fabric.channel_id(at, port.port)));
    }
    return found;
}

std::vector<SideId> FlowView::waiting_feeders(SideId out) const {
    std::vector<SideId> found;
    for (const SideId other : outputs(fabric.channels()[sides.channel(out)].from)) {
        if (waits(far_side(other)) && can_feed(far_side(other), out)) found.push_back(far_side(other));
    }
    return found;
}

bool FlowView::crosses(SwitchId from, EndpointId to, ChannelId channel) const {
    for (unsigned hops = 0; from != kNone && hops < kMaxHops; ++hops) {
        const Port port = tables->port(from, fabric.endpoints()[to].lid);
        if (raw(port) > fabric.switches()[from].port_count) break;
        if (fabric.channel_id(from, port) == channel) return true;
        from = fabric.channel(from, port).to;
    }
    return false;
}

}  // namespace ibweave::counters
