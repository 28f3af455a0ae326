#include "counters/poll_collector.h"

#include <utility>

namespace ibweave::counters {

void PollCollector::add(const Report& report, double now) {
    const Poll::key_type key{report.port, report.is_of_data};
    const auto [last, is_first] = last_heard_.try_emplace(key, now);
    last_report_ = now;
    if (is_first) return;
    if (open_.contains(key)) closed_ = std::exchange(open_, {});
    open_[key] = {report, now - std::exchange(last->second, now)};
}

std::optional<double> PollCollector::due(double quiet_seconds) const {
    if (closed_) return last_report_;
    return open_.empty() ? std::nullopt : std::optional(last_report_ + quiet_seconds);
}

std::optional<PollCollector::Poll> PollCollector::take(double now, double quiet_seconds) {
    if (closed_) return std::exchange(closed_, std::nullopt);
    if (open_.empty() || now < last_report_ + quiet_seconds) return std::nullopt;
    return std::exchange(open_, {});
}

Activity activity_of(const Sides& sides, const PollCollector::Poll& poll) {
    Activity activity{ListBy<SideId, PortActivity>(sides.size()), Activity::Interval::Stated};
    for (const auto& [key, rises] : poll) {
        const SideId side = sides.find(key.first);
        if (side == kNone || rises.seconds <= 0) continue;
        PortActivity& port = activity.ports[side];
        if (port.seconds == 0) port.seconds = rises.seconds;
        // After another tool's clear, the poller restarts its own clock and reports whole values.
        const bool was_cleared = rises.seconds - rises.report.stated_seconds >= 1;
        for (const CounterInfo& counter : kCounters) {
            const bool is_data = counter.id == Counter::XmitData || counter.id == Counter::RcvData;
            if (is_data != rises.report.is_of_data) continue;
            const std::uint64_t rise = rises.report.rise[counter.id];
            const double scaled = std::min(0x1p63, static_cast<double>(rise) * port.seconds / rises.seconds);
            const bool is_stuck = counter.id == Counter::XmitWait && rise >= kMayHaveFilled;
            port.rise[counter.id] = was_cleared ? Count{0, Doubt::Cleared}
                                                : Count{is_data ? static_cast<std::uint64_t>(scaled) : rise,
                                                        is_stuck ? Doubt::Stuck : Doubt::None};
        }
    }
    derive_rates(sides, activity);
    return activity;
}

}  // namespace ibweave::counters
