// Gathers the rises that a poller reports, port by port and with no mark at the end, into whole polls.
#pragma once

#include <map>

#include "counters/activity.h"

namespace ibweave::counters {

// One port's data counters, or all its others.
struct Report {
    PortKey port{};
    bool is_of_data = false;
    ByCounter<std::uint64_t> rise{};
    double stated_seconds = 0;  // whole ones, since the poller last read or cleared them
};

// Times are in seconds, by any steady clock.
class PollCollector {
public:
    struct Rises {
        Report report;
        double seconds;
    };
    using Poll = std::map<std::pair<PortKey, bool>, Rises>;

    // A port's first report has its counters' whole values, and only starts its clock.
    void add(const Report& report, double now);
    // When take() will have a poll if no report comes meanwhile.
    std::optional<double> due(double quiet_seconds) const;
    // A poll is over after a quiet spell, or when a port reports again.
    std::optional<Poll> take(double now, double quiet_seconds);

private:
    std::map<Poll::key_type, double> last_heard_;
    double last_report_ = 0;
    Poll open_;
    std::optional<Poll> closed_;
};

Activity activity_of(const Sides& sides, const PollCollector::Poll& poll);

}  // namespace ibweave::counters
