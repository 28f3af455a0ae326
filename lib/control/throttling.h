// Has the switches mark hard while a hot spot would have victims. Throttling that works hides the victims, so
// it ends when the hot spot does, and not when the waiting does.
#pragma once

#include "control/poll.h"

namespace ibweave::control {

class Throttling {
public:
    // `culprit` is the worst root that has victims and no other cure, or null. `obstacle` says why the
    // settings cannot be changed, if they cannot.
    void review(const Poll& poll, const counters::Root* culprit, bool may_begin, const std::string& obstacle);
    bool is_on_trial() const { return trial_.has_value(); }
    void describe(Measures& measures, Standing& standing) const;

private:
    void begin(const Poll& poll, const counters::Root& culprit, const std::string& obstacle);
    void judge(const Poll& poll, const Trial& trial);
    void end_if_cool(const Poll& poll);

    Patience patience_;
    bool is_hard_ = false;
    std::optional<Trial> trial_;
    std::set<PortKey> roots_;
    std::set<PortKey> harmless_;  // ports to hosts that were busy at the start, and no roots
    unsigned cool_polls_ = 0;
    unsigned relapses_ = 0;
    std::optional<std::uint64_t> ended_at_;
};

}  // namespace ibweave::control
