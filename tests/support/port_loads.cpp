#include "tests/support/port_loads.h"

#include <algorithm>

#include "base/error.h"
#include "tests/support/sketch.h"

namespace ibweave {
namespace {

std::vector<SideId> sides_on_route(const Sides& sides, const ForwardingTables& tables,
                                   const PortLoads::Flow& flow) {
    const Fabric& fabric = sides.fabric();
    const EndpointId source = endpoint_named(fabric, flow.from);
    std::vector<SideId> route{sides.of(source)};
    for (SwitchId at = fabric.endpoints()[source].at; at != kNone;) {
        const ChannelId channel = fabric.channel_id(at, tables.port(at, lid_named(fabric, flow.to)));
        route.push_back(sides.of(channel));
        at = fabric.channels()[channel].to;
    }
    return route;
}

}  // namespace

SideId side_between(const Sides& sides, const std::string& from, const std::string& to) {
    for (SideId side{0}; side < sides.size(); ++side) {
        if (sides.node(side).description == from && sides.node(far_side(side)).description == to) return side;
    }
    throw Error("no cable joins {} and {}", from, to);
}

PortLoads::Rates PortLoads::rates(const Sides& sides, const ForwardingTables& tables) const {
    std::map<SideId, double> greedy, busy;
    for (const Flow& flow : flows) {
        for (const SideId side : sides_on_route(sides, tables, flow)) greedy[side] += flow.share == 1;
    }
    std::vector<bool> waits(sides.size());
    for (const Flow& flow : flows) {
        const std::vector<SideId> route = sides_on_route(sides, tables, flow);
        const auto busiest = std::ranges::max_element(route, {}, [&](SideId side) { return greedy[side]; });
        for (const SideId side : route) busy[side] += flow.share == 1 ? 1 / greedy[*busiest] : flow.share;
        for (auto side = route.begin(); side != busiest; ++side) waits[*side] = true;
    }
    const WaitTicks ticks(sides);
    Rates rates(sides.size());
    for (const auto& [side, share] : busy) {
        rates[side][Counter::XmitData] = rates[far_side(side)][Counter::RcvData] =
            share * sides.gbps(side) * 1e9 / 32;
        if (waits[side]) rates[side][Counter::XmitWait] = (1 - share) * ticks.per_second(side);
    }
    for (const Fault& fault : faults)
        rates[side_between(sides, fault.at, fault.toward)][fault.counter] = fault.per_second;
    return rates;
}

CounterSample PortLoads::sample(const Sides& sides, const ForwardingTables& tables, double seconds) const {
    CounterSample sample{.source = fmt::format("second {}", seconds)};
    for (const ByCounter<double>& rate : rates(sides, tables)) {
        PortReadings& port = sample.ports.emplace_back(PortReadings{.time = seconds});
        for (const CounterInfo& counter : kCounters)
            port.counters[counter.id] = {static_cast<std::uint64_t>(rate[counter.id] * seconds),
                                         Reading::Width::Wide};
    }
    return sample;
}

}  // namespace ibweave
