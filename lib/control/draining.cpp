#include "control/draining.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/counts.h"
#include "counters/bad_cables.h"

namespace ibweave::control {

void Draining::review(const Poll& poll) {
    const Sides& sides = poll.view.sides;
    std::map<PortKey, double> errors;
    std::set<PortKey> rising;
    for (SideId side{0}; side < sides.size(); side = side + 2) {
        const double rise = counters::rise_of(poll.view.activity, cable_at(side), CounterKind::OwnError);
        if (rise == 0) continue;
        const PortKey key = std::min(sides.key(side), sides.key(far_side(side)));
        errors[key] = errors_[key] + rise;
        rising.insert(key);
    }
    errors_ = std::move(errors);
    patience_.note(poll, rising);
    let_back_the_quiet(poll);
    // One at a time, the worst first.
    std::optional<std::pair<double, PortKey>> worst;
    for (const auto& [key, count] : errors_) {
        if (count > counters::kErrorLimit && !drains_.contains(key) && patience_.is_due(poll, key))
            worst = std::max(worst, std::optional(std::pair(count, key)));
    }
    if (worst) consider(poll, worst->second, worst->first);
}

void Draining::let_back_the_quiet(const Poll& poll) {
    for (auto& [key, drain] : drains_) drain.quiet_polls = errors_.contains(key) ? 0 : drain.quiet_polls + 1;
    std::erase_if(drains_, [&](const auto& entry) {
        const Drain& drain = entry.second;
        if (drain.quiet_polls < drain.quiet_spell) return false;
        poll.actions.push_back({Remedy::Drain, Action::Step::Ended, drain.deed,
                                "no error in " + counted(drain.quiet_polls, "poll")});
        return true;
    });
}

void Draining::consider(const Poll& poll, const PortKey& key, double errors) {
    const SideId side = poll.view.sides.find(key);
    const std::string deed = "drain the cable from " + poll.view.sides.name(side);
    const std::string evidence =
        fmt::format("its own errors rose in each of the last {}, by {} since they began",
                    counted(poll.options.lasting_polls, "poll"), count_text(errors));
    if (const std::string reason = what_forbids(poll, side); !reason.empty()) {
        poll.actions.push_back(
            {Remedy::Drain, Action::Step::Withheld, deed, reason + "; replace it: " + evidence});
    } else if (poll.decide(Remedy::Drain, deed, evidence)) {
        // Some errors show only under traffic, so each return of the cable takes twice as long as the last.
        drains_[key] = {deed, Patience::rest_length(poll, patience_.rests(key))};
        return patience_.rest(poll, key);
    }
    patience_.rest(poll, key, poll.actions.back().text());
}

std::string Draining::what_forbids(const Poll& poll, SideId side) const {
    const Fabric& fabric = poll.view.fabric;
    const Sides& sides = poll.view.sides;
    if (!sides.cable(side).healthy) return "it is out of use already";
    if (sides.channel(side) == kNone || sides.channel(far_side(side)) == kNone)
        return "that would cut a host off";
    if (SwitchGraph::usable(with_unhealthy(fabric, {cable_at(side)})).link_count() + 2 !=
        SwitchGraph::usable(fabric).link_count())
        return "that would cut a part of the fabric off";
    const std::size_t unused = std::ranges::count(fabric.plan().cables, false, &Cable::healthy);
    if (std::max(unused, drains_.size()) < poll.options.most_drained) return "";
    return fmt::format("{} out of use already (--control-max-drained)",
                       counted(std::max(unused, drains_.size()), "cable is", "cables are"));
}

void Draining::describe(Measures& measures, Standing& standing) const {
    for (const auto& [key, drain] : drains_) {
        measures.drained.push_back(key);
        standing.in_force.push_back(drain.deed);
    }
    patience_.add_advice(standing.advice);
}

}  // namespace ibweave::control
