#include "fabric/port_counters.h"

#include <algorithm>

namespace ibweave {

std::size_t CounterSample::port_count() const {
    return std::ranges::count_if(ports, [](const PortReadings& port) {
        return !std::ranges::all_of(port.counters, &Reading::is_absent);
    });
}

CounterSample CounterSample::carried(const Sides& from, const Sides& to) const {
    CounterSample there = *this;
    there.ports.assign(to.size(), {});
    there.deltas.assign(deltas.empty() ? 0 : to.size(), {});
    there.uncabled.clear();
    // A port without a cable there goes among the uncabled.
    const auto side_for = [&](const PortKey& key, const PortReadings& readings) {
        const SideId side = to.find(key);
        if (side == kNone && to.node_with(key.first) != kNone) there.uncabled[key] = readings;
        return side;
    };
    for (const auto& [key, readings] : uncabled) {
        if (const SideId side = side_for(key, readings); side != kNone) there.ports[side] = readings;
    }
    std::vector<bool> is_placed(to.size());
    const auto move = [&](SideId was, SideId side) {
        there.ports[side] = ports[was];
        if (!deltas.empty()) there.deltas[side] = deltas[was];
        is_placed[side] = true;
    };
    for (SideId was{0}; was < from.size(); ++was) {
        if (const SideId side = side_for(from.key(was), ports[was]); side != kNone) move(was, side);
    }
    // Some formats know an adapter by its port GUID alone.
    for (SideId side{0}; side < to.size(); ++side) {
        if (const SideId was = is_placed[side] ? kNone : from.find(to.key(side)); was != kNone)
            move(was, side);
    }
    return there;
}

WaitTicks::WaitTicks(const Sides& sides) : sides_(sides), is_recent_(sides.fabric().plan().nodes.size()) {
    for (SideId side{0}; side < sides.size(); ++side) {
        if (sides.cable(side).rate.counted_speed() >= SignallingRate::Hdr)
            is_recent_[sides.end(side).node] = true;
    }
}

double WaitTicks::per_second(SideId side, std::optional<std::uint8_t> tick) const {
    constexpr std::uint8_t kOfQuantum = 7, kOfSwitchIb = 31;
    constexpr double kBytesOfLink = 8, kBytesOfLane = 32;
    const bool is_quantum = tick == kOfQuantum || (tick != kOfSwitchIb && is_recent_[sides_.end(side).node]);
    return sides_.gbps(side) * 1e9 / 8 /
           (is_quantum ? kBytesOfLink : kBytesOfLane * sides_.cable(side).rate.width);
}

}  // namespace ibweave
