#include "closed_loop/closed_loop.h"

#include "pipeline/update.h"

namespace ibweave {

ClosedLoop::ClosedLoop(const Fabric& fabric, const Tables& tables, const TurnRule& rule,
                       const control::ControlOptions& options, unsigned poll_period, bool can_throttle)
    : sides_(fabric),
      rule_(rule),
      undiverted_(tables.unicast),
      tables_(tables),
      poll_period_(poll_period),
      can_throttle_(can_throttle),
      controller_(options) {}

void ClosedLoop::note_counters(CounterSample sample) {
    if (last_sample_ && stages_.empty()) {
        const counters::Activity activity = counters::activity_between(sides_, *last_sample_, sample);
        control::Outlook outlook = controller_.observe(
            {sides_, activity, tables_.unicast, rule_, can_throttle_ ? "" : "the run has no --cc ib"});
        for (control::Action& action : outlook.actions)
            actions_.push_back({1e6 * sample.time.value_or(0), std::move(action)});
        if (outlook.measures.diversions != measures_.diversions) set_out_for(outlook.measures.diversions);
        measures_ = std::move(outlook.measures);
        roots_ = std::move(outlook.roots);
    }
    last_sample_ = std::move(sample);
}

void ClosedLoop::set_out_for(const std::vector<Diversion>& diversions) {
    Tables target{undiverted_, tables_.sl2vl};
    divert(SwitchGraph::usable(sides_.fabric()), rule_, diversions, target.unicast);
    const Update update = plan_update({sides_.fabric(), tables_, target});
    stages_.assign(update.plan.stages.begin(), update.plan.stages.end());
}

void ClosedLoop::step() {
    if (stages_.empty()) return;
    stages_.front().apply(tables_.unicast);
    stages_.pop_front();
}

}  // namespace ibweave
