#include "control/controller.h"

#include <algorithm>

namespace ibweave::control {

Outlook Controller::observe(const Observation& observation) {
    const counters::FlowView view(observation.sides, observation.activity, &observation.tables);
    Outlook outlook{.roots = counters::find_roots(view)};
    const Poll poll{++polls_, options_, view, observation.rule, outlook.roots, outlook.actions};
    const auto has_changed = [&] {
        return std::ranges::any_of(outlook.actions,
                                   [](const Action& action) { return action.step >= Action::Step::Taken; });
    };

    // One change at a time, so that each can be judged. Moving routes slows no one, so it goes before
    // throttling.
    draining_.review(poll);
    rerouting_.review(poll, !has_changed() && !throttling_.is_on_trial());
    const auto culprit = std::ranges::find_if(outlook.roots, [&](const counters::Root& root) {
        return root.has_victims(view.sides) && !rerouting_.may_cure(poll, root);
    });
    throttling_.review(poll, culprit == outlook.roots.end() ? nullptr : &*culprit,
                       !has_changed() && !rerouting_.is_on_trial(), observation.obstacle_to_throttling);

    draining_.describe(outlook.measures, outlook.standings[raw(Remedy::Drain)]);
    rerouting_.describe(outlook.measures, outlook.standings[raw(Remedy::Reroute)]);
    throttling_.describe(outlook.measures, outlook.standings[raw(Remedy::Throttle)]);
    return outlook;
}

}  // namespace ibweave::control
