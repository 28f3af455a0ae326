#include "counters/activity.h"

#include <algorithm>

#include "base/error.h"
#include "base/median.h"

namespace ibweave::counters {
namespace {

using Interval = Activity::Interval;

// The two counters and the clock are not read at one instant.
constexpr double kMostOverLineRate = 1.25;

double words_per_second(const Sides& sides, SideId side) {
    return sides.gbps(side) * 1e9 / 32;
}

// The most that it can count in a second.
double highest_rate(const Sides& sides, const WaitTicks& ticks, SideId side, const PortActivity& port,
                    Counter counter) {
    constexpr double kFailuresPerSecond = 1000;
    if (counter == Counter::XmitWait) return ticks.per_second(side, port.tick);
    if (counter == Counter::LinkDowns || counter == Counter::LinkRecoveries) return kFailuresPerSecond;
    return words_per_second(sides, side);
}

bool is_all_ones(Reading reading, const CounterInfo& counter) {
    return reading.value == UINT32_MAX ||
           (reading.width == Reading::Width::Narrow && reading.value == (1ULL << counter.narrow_bits) - 1);
}

// A device that has nothing to say may answer with ones throughout.
bool is_all_ones(const PortReadings& port) {
    constexpr std::size_t kFewestToTell = 6;
    std::size_t full = 0;
    for (const CounterInfo& counter : kCounters) {
        const Reading reading = port.counters[counter.id];
        if (reading.is_absent() || counter.kind == CounterKind::Traffic) continue;
        if (!is_all_ones(reading, counter) && reading.value != UINT64_MAX) return false;
        ++full;
    }
    return full >= kFewestToTell;
}

// `side` is kNone for a port without a cable.
ByCounter<Count> judged(const Sides& sides, const WaitTicks& ticks, SideId side, const PortReadings& port) {
    constexpr double kTenYears = 10 * 365 * 24 * 3600.0, kMostErrors = 0x1p48;
    const bool is_garbage = is_all_ones(port);
    ByCounter<Count> counts{};
    for (const CounterInfo& counter : kCounters) {
        const Reading reading = port.counters[counter.id];
        if (reading.is_absent()) continue;
        double most = side == kNone
                          ? kMostErrors
                          : kTenYears * highest_rate(sides, ticks, side, {.tick = port.tick}, counter.id);
        if (counter.kind != CounterKind::Traffic) most = std::min(most, kMostErrors);
        counts[counter.id] =
            is_garbage || static_cast<double>(reading.value) > most
                ? Count{0, Doubt::Absurd}
                : Count{reading.value, is_all_ones(reading, counter) ? Doubt::Stuck : Doubt::None};
    }
    return counts;
}

Activity totals_of(const Sides& sides, const WaitTicks& ticks, const CounterSample& sample) {
    Activity activity;
    for (SideId side{0}; side < sides.size(); ++side)
        activity.ports.push_back(
            {.total = judged(sides, ticks, side, sample.ports[side]), .tick = sample.ports[side].tick});
    for (const auto& [key, port] : sample.uncabled)
        activity.uncabled[key].total = judged(sides, ticks, kNone, port);
    activity.lists_only_errors = sample.listed_above.has_value();
    return activity;
}

ByCounter<Count> rises(const PortReadings& earlier, const ByCounter<Count>& from, const PortReadings& later,
                       const ByCounter<Count>& to) {
    const auto is_usable = [](const Count& count) { return count.is_exact() || count.doubt == Doubt::Stuck; };
    const auto is_comparable = [&](Counter id) {
        // A wide counter that was still zero may have been passed over for the narrow one.
        return is_usable(from[id]) && is_usable(to[id]) &&
               (earlier.counters[id].width == later.counters[id].width || from[id].value == 0);
    };
    // Tools clear all counters of one width together, and some may have passed their old value since.
    const auto was_cleared = [&](Reading::Width width) {
        return std::ranges::any_of(kCounters, [&](const CounterInfo& counter) {
            return later.counters[counter.id].width == width && is_comparable(counter.id) &&
                   to[counter.id].value < from[counter.id].value;
        });
    };
    const bool cleared[]{false, was_cleared(Reading::Width::Narrow), was_cleared(Reading::Width::Wide)};
    ByCounter<Count> rise{};
    for (const CounterInfo& counter : kCounters) {
        const Count before = from[counter.id], after = to[counter.id];
        if (before.doubt == Doubt::Absurd || after.doubt == Doubt::Absurd)
            rise[counter.id].doubt = Doubt::Absurd;
        if (!is_comparable(counter.id)) continue;
        rise[counter.id] = {after.value - (after.value < before.value ? 0 : before.value),
                            cleared[raw(later.counters[counter.id].width)] ? Doubt::Cleared : after.doubt};
    }
    return rise;
}

// What the samples' tools hide: the errors that one did not list, and the waiting that one could not count.
void amend_rises(const CounterSample& earlier, const CounterSample& later, SideId side, PortActivity& port) {
    for (const CounterInfo& counter : kCounters) {
        const Count total = port.total[counter.id];
        if (!earlier.listed_above || counter.kind == CounterKind::Traffic || total.value == 0 ||
            !earlier.ports[side].counters[counter.id].is_absent())
            continue;
        const std::uint64_t most_before = (*earlier.listed_above)[counter.id];
        port.rise[counter.id] = {total.value - std::min(total.value, most_before), total.doubt};
    }
    Count& wait = port.rise[Counter::XmitWait];
    if (later.sums_narrow_readings && wait.is_exact() && wait.value >= kMayHaveFilled)
        wait.doubt = Doubt::Stuck;
}

// Where the interval is only roughly known, two readings above line rate show that it was longer.
void stretch_to_line_rate(const Sides& sides, Activity& activity) {
    constexpr double kMostStretch = 4;
    double highest = 1, second = 1;
    for (SideId side{0}; side < sides.size(); ++side) {
        const PortActivity& port = activity.ports[side];
        for (const Counter id : {Counter::XmitData, Counter::RcvData}) {
            if (!port.rise[id].is_exact() || port.seconds == 0) continue;
            const double share =
                static_cast<double>(port.rise[id].value) / words_per_second(sides, side) / port.seconds;
            if (share > kMostStretch) continue;
            second = std::max(second, std::min(highest, share));
            highest = std::max(highest, share);
        }
    }
    for (PortActivity& port : activity.ports) port.seconds *= second;
}

std::pair<Interval, double> interval_between(const CounterSample& earlier, const CounterSample& later) {
    constexpr double kLeastBetweenFiles = 1;
    if (earlier.time && later.time) return {Interval::Stated, *later.time - *earlier.time};
    if (earlier.saved && later.saved && *later.saved - *earlier.saved >= kLeastBetweenFiles)
        return {Interval::Files, *later.saved - *earlier.saved};
    return {Interval::Unknown, 0};
}

}  // namespace

Activity activity_in(const Sides& sides, const CounterSample& sample, std::optional<double> seconds) {
    const WaitTicks ticks(sides);
    Activity activity = totals_of(sides, ticks, sample);
    if (sample.deltas.empty()) return activity;
    activity.interval = seconds ? Interval::Given : Interval::Ibdiagnet;
    for (SideId side{0}; side < sides.size(); ++side) {
        PortActivity& port = activity.ports[side];
        port.rise = judged(sides, ticks, side, sample.deltas[side]);
        port.seconds = seconds.value_or(sample.delta_seconds);
        for (const CounterInfo& counter : kCounters) {
            Count& rise = port.rise[counter.id];
            const bool is_wider = sample.deltas[side].counters[counter.id].width >
                                  sample.ports[side].counters[counter.id].width;
            if (rise.is_exact() && port.total[counter.id].doubt == Doubt::Stuck && !is_wider)
                rise.doubt = Doubt::Stuck;
        }
    }
    if (!seconds) stretch_to_line_rate(sides, activity);
    derive_rates(sides, activity);
    return activity;
}

Activity activity_between(const Sides& sides, const CounterSample& earlier, const CounterSample& later,
                          std::optional<double> seconds) {
    const WaitTicks ticks(sides);
    Activity activity = totals_of(sides, ticks, later);
    const auto [interval, usual] = interval_between(earlier, later);
    std::size_t forwards = 0, backwards = 0;
    for (SideId side{0}; side < sides.size(); ++side) {
        const PortReadings &from = earlier.ports[side], &to = later.ports[side];
        PortActivity& port = activity.ports[side];
        port.rise = rises(from, judged(sides, ticks, side, from), to, port.total);
        amend_rises(earlier, later, side, port);
        const bool has_own_times = from.time && to.time;
        const double stated = has_own_times ? *to.time - *from.time : usual;
        if (has_own_times) ++(stated < 0 ? backwards : forwards);
        port.seconds = seconds.value_or(std::max(stated, 0.0));
    }
    if (backwards > forwards || usual < 0)
        throw Error("{} was taken before {}; give the earlier sample first", later.source, earlier.source);
    activity.interval = seconds ? Interval::Given : forwards > 0 ? Interval::Stated : interval;
    // Ports without a time of their own were not in both samples.
    for (SideId side{0}; forwards > 0 && !seconds && side < sides.size(); ++side) {
        if (!earlier.ports[side].time || !later.ports[side].time) activity.ports[side].seconds = 0;
    }
    if (!seconds && forwards == 0) stretch_to_line_rate(sides, activity);
    derive_rates(sides, activity);
    return activity;
}

void derive_rates(const Sides& sides, Activity& activity) {
    const WaitTicks ticks(sides);
    const auto share_of = [&](SideId side, Counter id) -> std::optional<double> {
        const PortActivity& port = activity.ports[side];
        if (port.seconds == 0 || !port.rise[id].is_exact()) return std::nullopt;
        return std::min(1.0, static_cast<double>(port.rise[id].value) / port.seconds /
                                 highest_rate(sides, ticks, side, port, id));
    };
    std::vector<double> seconds;
    for (SideId side{0}; side < sides.size(); ++side) {
        PortActivity& port = activity.ports[side];
        if (port.seconds == 0) continue;
        seconds.push_back(port.seconds);
        for (const CounterInfo& counter : kCounters) {
            const double most =
                kMostOverLineRate * port.seconds * highest_rate(sides, ticks, side, port, counter.id);
            if (static_cast<double>(port.rise[counter.id].value) > most)
                port.rise[counter.id] = {0, Doubt::Absurd};
        }
    }
    for (SideId side{0}; side < sides.size(); ++side) {
        PortActivity& port = activity.ports[side];
        port.busy = share_of(side, Counter::XmitData);
        if (!port.busy) port.busy = share_of(far_side(side), Counter::RcvData);
        port.waiting = share_of(side, Counter::XmitWait);
        const Count wait = port.rise[Counter::XmitWait];
        port.has_filled_wait = port.seconds > 0 && wait.doubt == Doubt::Stuck && wait.value >= kMayHaveFilled;
    }
    activity.seconds = seconds.empty() ? 0 : median(seconds);
    if (seconds.empty() && activity.has_rises()) activity.interval = Interval::Unknown;
}

}  // namespace ibweave::counters
