#include "counters/passages.h"

#include <algorithm>
#include <cmath>

namespace ibweave::counters {

Passages::Passages(const FlowView& view)
    : view_(view),
      receivers_(view.sides.size()),
      turn_gbps_(view.sides.size()),
      passes_to_(view.sides.size(), kNone),
      filling_(view.sides.size()) {
    view.tables != nullptr ? follow_routes() : follow_full_ports();
    for (SwitchId at{0}; at < view.fabric.switches().size(); ++at) match_at(at);
}

void Passages::follow_routes() {
    // A port whose load is not known sets no limit.
    std::vector<double> known_gbps(view_.sides.size(), HUGE_VAL);
    for (SideId side{0}; side < view_.sides.size(); ++side) {
        if (view_.activity.ports[side].busy) known_gbps[side] = view_.gbps(side);
    }
    for (const EndpointId host : view_.fabric.hosts()) {
        if (view_.receives(host)) follow_routes_to(host, known_gbps);
    }
}

void Passages::follow_routes_to(EndpointId host, const std::vector<double>& known_gbps) {
    const Fabric& fabric = view_.fabric;
    const std::span<const Port> tree = view_.tree_toward(fabric.endpoints()[host].lid);
    const SideId last = far_side(view_.sides.of(host));
    // By switch: its port toward the host, and the switch behind that.
    std::vector<std::pair<SideId, SwitchId>> steps(tree.size(), {kNone, kNone});
    for (SwitchId at{0}; at < tree.size(); ++at) {
        if (raw(tree[at]) > fabric.switches()[at].port_count) continue;
        const ChannelId channel = fabric.channel_id(at, tree[at]);
        steps[at] = {view_.sides.of(channel), fabric.channels()[channel].to};
    }
    for (const auto& [first, second_at] : steps) {
        if (first == kNone || !view_.is_full(first)) continue;
        double gbps = view_.gbps(first);
        SideId side = first;
        for (auto [at, hops] = std::pair(second_at, 0U); at != kNone && hops < kMaxHops; ++hops) {
            std::tie(side, at) = steps[at];
            if (side != kNone) gbps = std::min(gbps, known_gbps[side]);
        }
        if (side != last) continue;
        if (!view_.is_full(last)) receivers_[first].others_gbps += gbps;
        if (view_.is_full(last) && gbps >= kFull * view_.gbps(first)) receivers_[first].whole = host;
        if (first == last || !view_.is_full(steps[second_at].first)) continue;
        turn_gbps_[first].resize(fabric.switches()[second_at].port_count + 1);
        turn_gbps_[first][raw(tree[second_at])] += gbps;
    }
}

// Without tables: back from each host, as far as ports are full.
void Passages::follow_full_ports() {
    std::vector<SideId> found;
    const auto add = [&](SideId side, EndpointId host) {
        if (!view_.is_full(side) || view_.sides.channel(side) == kNone || receivers_[side].whole != kNone)
            return;
        receivers_[side].whole = host;
        found.push_back(side);
    };
    for (const EndpointId host : view_.fabric.hosts()) add(far_side(view_.sides.of(host)), host);
    for (std::size_t next = 0; next < found.size(); ++next) {
        const SideId out = found[next];
        for (const SideId port : view_.outputs(view_.fabric.channels()[view_.sides.channel(out)].from)) {
            if (port != out) add(far_side(port), receivers_[out].whole);
        }
    }
}

bool Passages::can_pass(SideId in, SideId out) const {
    constexpr double kAlike = 0.03;
    if (!view_.is_full(in) || view_.waits(in) || !view_.can_feed(in, out) ||
        std::abs(view_.gbps(in) - view_.gbps(out)) > kAlike * view_.gbps(in))
        return false;
    if (view_.tables == nullptr || view_.sides.channel(in) == kNone) return true;
    const std::size_t port = raw(view_.sides.end(out).port);
    return port < turn_gbps_[in].size() && turn_gbps_[in][port] >= kFull * view_.gbps(in);
}

// Finds an input for `out`, if need be by moving others' matches.
bool Passages::match(SideId out, const std::vector<SideId>& ports, std::vector<SideId>& tried) {
    for (const bool moves_others : {false, true}) {
        for (const SideId port : ports) {
            const SideId in = far_side(port);
            if ((passes_to_[in] != kNone) != moves_others || !can_pass(in, out) ||
                std::ranges::count(tried, in) > 0)
                continue;
            tried.push_back(in);
            if (moves_others && !match(passes_to_[in], ports, tried)) continue;
            passes_to_[in] = out;
            return true;
        }
    }
    return false;
}

// Those that look most like one stream to one host get their input first.
void Passages::match_at(SwitchId at) {
    const std::vector<SideId> ports = view_.outputs(at);
    std::vector<SideId> full;
    std::ranges::copy_if(ports, std::back_inserter(full), [&](SideId out) { return view_.is_full(out); });
    std::ranges::stable_sort(full, {}, [&](SideId out) {
        return std::pair(receivers_[out].whole == kNone, receivers_[out].others_gbps);
    });
    for (const SideId out : full) {
        std::vector<SideId> tried;
        filling_[out] = match(out, ports, tried) ? Filling::Passed
                        : tried.empty()          ? Filling::Merged
                                                 : Filling::LikelyMerged;
        const bool is_for_several =
            receivers_[out].whole == kNone && view_.sides.host(far_side(out)) == kNone;
        if (filling_[out] == Filling::LikelyMerged && is_for_several) filling_[out] = Filling::Merged;
    }
}

EndpointId Passages::sole_receiver(SideId out) const {
    for (unsigned hops = 0; out != kNone && hops < kMaxHops; ++hops, out = passes_to_[out]) {
        if (const EndpointId host = view_.sides.host(far_side(out)); host != kNone) return host;
        if (receivers_[out].others_gbps >= kFull * view_.gbps(out)) break;
    }
    return kNone;
}

}  // namespace ibweave::counters
