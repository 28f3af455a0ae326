// Acts on what port counters show: samples in, actions out. It has no clock, and counts in polls. The plugin
// and the simulator both run it. The rules are our own; see docs/controller.md.
#pragma once

#include "control/draining.h"
#include "control/rerouting.h"
#include "control/throttling.h"

namespace ibweave::control {

// One poll, taken while the last measures were in force.
struct Observation {
    const Sides& sides;
    const counters::Activity& activity;
    const ForwardingTables& tables;
    const TurnRule& rule;
    std::string obstacle_to_throttling{};  // empty if there is none
};

struct Outlook {
    std::vector<Action> actions{};  // of this poll
    std::vector<counters::Root> roots{};
    Measures measures{};
    std::array<Standing, kRemedyNames.size()> standings{};  // by remedy
};

class Controller {
public:
    explicit Controller(const ControlOptions& options) : options_(options) {}

    Outlook observe(const Observation& observation);
    void let_back(const PortKey& drained) { draining_.let_back(drained); }

private:
    ControlOptions options_;
    std::uint64_t polls_ = 0;
    Draining draining_;
    Rerouting rerouting_;
    Throttling throttling_;
};

}  // namespace ibweave::control
