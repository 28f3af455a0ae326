// The controller in the simulator, in the place that the plugin gives it on a real fabric.
#pragma once

#include <deque>

#include "control/controller.h"
#include "sim/run/supervisor.h"

namespace ibweave {

struct TimedAction {
    double time_us = 0;
    control::Action action;
};

// For one run. The fabric and the rule must outlive it.
class ClosedLoop final : public sim::Supervisor {
public:
    // `poll_period` is in packet times. `can_throttle`: the run has InfiniBand's congestion control.
    ClosedLoop(const Fabric& fabric, const Tables& tables, const TurnRule& rule,
               const control::ControlOptions& options, unsigned poll_period, bool can_throttle);

    // The run must forward by these, which change during it.
    const Tables& tables() const { return tables_; }
    const std::vector<TimedAction>& actions() const { return actions_; }
    // As the last poll showed them.
    const std::vector<counters::Root>& roots() const { return roots_; }

    unsigned poll_period() const override { return poll_period_; }
    const Sides& sides() const override { return sides_; }
    void note_counters(CounterSample sample) override;
    void step() override;
    bool throttles() const override { return measures_.throttles; }

private:
    void set_out_for(const std::vector<Diversion>& diversions);

    Sides sides_;
    const TurnRule& rule_;
    const ForwardingTables undiverted_;
    Tables tables_;
    unsigned poll_period_;
    bool can_throttle_;
    control::Controller controller_;
    std::optional<CounterSample> last_sample_;
    control::Measures measures_;
    std::deque<Stage> stages_;
    std::vector<TimedAction> actions_;
    std::vector<counters::Root> roots_;
};

}  // namespace ibweave
