#include "control/relief.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/shuffler.h"

namespace ibweave::control {

Relief::Relief(const counters::FlowView& view, const TurnRule& rule)
    : view_(view),
      rule_(rule),
      graph_(SwitchGraph::usable(view.fabric)),
      tables_(*view.tables),
      gbps_(graph_.channel_count()) {
    for (const Link& link : graph_.all_links()) {
        // A link whose load is not known is not offered more.
        const SideId side = view.sides.of(link.channel);
        gbps_[link.channel] = view.activity.ports[side].busy.value_or(1) * view.sides.gbps(side);
    }
}

// Between switches. Empty if it does not arrive.
Relief::Route Relief::route_by(ChannelId first, EndpointId to) const {
    const Endpoint& host = view_.fabric.endpoints()[to];
    Route route{first};
    for (SwitchId at = graph_.target(first); at != host.at; at = graph_.target(route.back())) {
        if (at == kNone || route.size() > kMaxSwitchHops) return {};
        const Port port = tables_.port(at, host.lid);
        if (raw(port) > view_.fabric.switches()[at].port_count) return {};
        route.push_back(graph_.channel(at, port));
    }
    return route;
}

// As a share of its rate.
double Relief::busiest(const Route& route, double added_gbps) const {
    double most = 0;
    for (const ChannelId channel : route)
        most = std::max(most, (gbps_[channel] + added_gbps) / view_.fabric.cable_of(channel).rate.gbps());
    return most;
}

void Relief::add(const Route& route, double gbps) {
    for (const ChannelId channel : route) gbps_[channel] = std::max(0.0, gbps_[channel] + gbps);
}

// The heaviest first; together they are what the cable carries.
std::vector<Relief::Stream> Relief::streams_through(const counters::Root& root, unsigned attempt) const {
    constexpr double kSteps = 10;
    const Fabric& fabric = view_.fabric;
    const ChannelId hot = view_.sides.channel(root.port);
    const double carried = view_.gbps(root.port);
    std::vector<Stream> streams;
    double sum = 0;
    for (const unsigned index : Shuffler(attempt).permutation(fabric.hosts().size())) {
        const EndpointId host = fabric.hosts()[index];
        const Lid lid = fabric.endpoints()[host].lid;
        if (lid == kNoLid || tables_.port(fabric.channels()[hot].from, lid) != fabric.channels()[hot].port)
            continue;
        const Route route = route_by(hot, host);
        double gbps = route.empty() ? 0 : view_.gbps(far_side(view_.sides.of(host)));
        for (const ChannelId channel : route) gbps = std::min(gbps, view_.gbps(view_.sides.of(channel)));
        if (gbps < counters::kIdle * carried) continue;
        streams.push_back({host, gbps});
        sum += gbps;
    }
    std::ranges::stable_sort(streams, std::greater(), [&](const Stream& stream) {
        return std::round(kSteps * stream.gbps / carried);
    });
    for (Stream& stream : streams) stream.gbps *= std::min(1.0, carried / sum);
    return streams;
}

bool Relief::move_at(SwitchId at, const Stream& stream, ChannelId hot) {
    constexpr double kRoomy = 0.75, kLeastGain = 0.02;
    const Endpoint& host = view_.fabric.endpoints()[stream.to];
    const double staying = busiest(route_by(hot, stream.to), stream.gbps);
    std::vector<std::pair<double, Route>> offers;
    for (const Link& link : graph_.links(at)) {
        Route route = route_by(link.channel, stream.to);
        const double load = busiest(route, stream.gbps);
        if (!route.empty() && std::ranges::count(route, hot) == 0 && busiest(route, 0) < kRoomy &&
            load < staying - kLeastGain)
            offers.emplace_back(load + kLeastGain * static_cast<double>(route.size()), std::move(route));
    }
    std::ranges::sort(offers);
    for (const auto& [cost, route] : offers) {
        const Port port = view_.fabric.channels()[route.front()].port;
        if (!try_to_divert(graph_, rule_, tables_.toward(host.lid), host.at, at, port)) continue;
        moved_.push_back({view_.fabric.switches()[at].guid, host.guid, port});
        add(route, stream.gbps);
        return true;
    }
    return false;
}

// A switch that has no other way, as on the way down a tree, leaves the move to those that feed it.
void Relief::place(ChannelId channel, const Stream& stream, ChannelId hot, unsigned hops_back) {
    constexpr unsigned kMostHopsBack = 4;
    const Fabric& fabric = view_.fabric;
    if (move_at(fabric.channels()[channel].from, stream, hot)) return;
    std::vector<ChannelId> feeders;
    for (const SideId side : view_.waiting_feeders(view_.sides.of(channel))) {
        const ChannelId in = view_.sides.channel(side);
        if (in != kNone && hops_back < kMostHopsBack &&
            tables_.port(fabric.channels()[in].from, fabric.endpoints()[stream.to].lid) ==
                fabric.channels()[in].port)
            feeders.push_back(in);
    }
    if (feeders.empty()) return add(route_by(hot, stream.to), stream.gbps);
    const bool stays =
        busiest(route_by(hot, stream.to), 0) == 0 && busiest({hot}, stream.gbps) < counters::kFull;
    if (stays) return add(route_by(hot, stream.to), stream.gbps);
    for (const ChannelId in : feeders)
        place(in, {stream.to, stream.gbps / static_cast<double>(feeders.size())}, hot, hops_back + 1);
}

std::vector<Diversion> Relief::relieve(const counters::Root& root, unsigned attempt) {
    const ChannelId hot = view_.sides.channel(root.port);
    const std::vector<Stream> streams = streams_through(root, attempt);
    for (const Stream& stream : streams) add(route_by(hot, stream.to), -stream.gbps);
    for (const Stream& stream : streams) {
        // The heaviest stays if it fits: noise in the counters could otherwise move all, and empty the cable.
        if (&stream == &streams.front() && busiest({hot}, stream.gbps) < counters::kFull)
            add(route_by(hot, stream.to), stream.gbps);
        else
            place(hot, stream, hot, 0);
    }
    return std::exchange(moved_, {});
}

}  // namespace ibweave::control
