#include "counters/passages.h"

#include <algorithm>
#include <cmath>

namespace ibweave::counters {

Passages::Passages(const FlowView& view)
    : view_(view),
      receivers_(view.sides.size()),
      passes_to_(view.sides.size(), kNone),
      filling_(view.sides.size()) {
    if (view.tables == nullptr) follow_full_ports();
    for (const EndpointId host : view.fabric.hosts()) {
        if (view.tables != nullptr && view.receives(host)) follow_routes(host);
    }
    for (SwitchId at{0}; at < view.fabric.switches().size(); ++at) match_at(at);
}

void Passages::follow_routes(EndpointId host) {
    const Fabric& fabric = view_.fabric;
    const SideId last = far_side(view_.sides.of(host));
    const auto port_at = [&](SwitchId at) {
        const Port port = at == kNone ? kNoPort : view_.tables->port(at, fabric.endpoints()[host].lid);
        return port == kNoPort || raw(port) > fabric.switches()[at].port_count
                   ? SideId(kNone)
                   : view_.sides.of(fabric.channel_id(at, port));
    };
    const auto after = [&](SideId side) { return port_at(fabric.channels()[view_.sides.channel(side)].to); };
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        const SideId first = port_at(at);
        if (first == kNone || !view_.is_full(first)) continue;
        double gbps = view_.gbps(first);
        SideId side = first;
        for (unsigned hops = 0; side != last && side != kNone && hops < kMaxHops; ++hops) {
            side = after(side);
            if (side != kNone && view_.activity.ports[side].busy) gbps = std::min(gbps, view_.gbps(side));
        }
        if (side != last) continue;
        if (!view_.is_full(last)) receivers_[first].others_gbps += gbps;
        if (view_.is_full(last) && gbps >= kFull * view_.gbps(first)) receivers_[first].whole = host;
        if (first != last && view_.is_full(after(first))) turn_gbps_[{first, after(first)}] += gbps;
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
    const auto turn = turn_gbps_.find({in, out});
    return turn != turn_gbps_.end() && turn->second >= kFull * view_.gbps(in);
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
