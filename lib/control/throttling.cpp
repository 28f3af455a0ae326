#include "control/throttling.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/counts.h"
#include "counters/diagnosis.h"

namespace ibweave::control {
namespace {

constexpr const char* kThrottleDeed = "throttle hard, by threshold 15 and marking rate 0";
// The settings are the same for all switches.
constexpr PortKey kEverywhere{};
// Throttled senders leave a hot port a little room.
constexpr double kStillHot = 0.7;

std::set<PortKey> busy_ports_to_hosts(const counters::FlowView& view) {
    std::set<PortKey> ports;
    for (const EndpointId host : view.fabric.hosts()) {
        const SideId port = far_side(view.sides.of(host));
        if (view.activity.ports[port].busy >= kStillHot) ports.insert(view.sides.key(port));
    }
    return ports;
}

}  // namespace

void Throttling::review(const Poll& poll, const counters::Root* culprit, bool may_begin,
                        const std::string& obstacle) {
    patience_.note(poll, culprit != nullptr && !is_hard_ ? std::set{kEverywhere} : std::set<PortKey>());
    if (is_hard_ && !obstacle.empty()) {
        // The remedy was never tried, so the trial must not count against it.
        is_hard_ = false;
        trial_.reset();
        poll.actions.push_back({Remedy::Throttle, Action::Step::Withheld, kThrottleDeed, obstacle});
        patience_.rest(poll, kEverywhere, poll.actions.back().text());
    } else if (trial_) {
        trial_->note(poll);
        if (trial_->is_over()) judge(poll, *std::exchange(trial_, std::nullopt));
    } else if (is_hard_) {
        end_if_cool(poll);
    } else if (may_begin && culprit != nullptr && patience_.is_due(poll, kEverywhere)) {
        begin(poll, *culprit, obstacle);
    }
}

void Throttling::begin(const Poll& poll, const counters::Root& culprit, const std::string& obstacle) {
    constexpr double kLeastGain = 0.05;
    constexpr unsigned kMostRelapses = 5;
    const Sides& sides = poll.view.sides;
    const std::string evidence =
        fmt::format("victims for {}, now of the {}", counted(poll.options.lasting_polls, "poll"),
                    root_words(sides, poll.view.activity, culprit));
    if (!obstacle.empty())
        poll.actions.push_back(
            {Remedy::Throttle, Action::Step::Withheld, kThrottleDeed, obstacle + "; " + evidence});
    if (!obstacle.empty() || !poll.decide(Remedy::Throttle, kThrottleDeed, evidence))
        return patience_.rest(poll, kEverywhere, poll.actions.back().text());

    // A hot spot that comes and goes is met by holding on for longer.
    const bool is_relapse =
        ended_at_ && poll.number < *ended_at_ + Patience::rest_length(poll, relapses_ + 1);
    relapses_ = is_relapse ? std::min(relapses_ + 1, kMostRelapses) : 0;
    is_hard_ = true;
    cool_polls_ = 0;
    trial_.emplace(poll, poll.view.fabric.hosts(), kLeastGain * sides.gbps(culprit.port));
    harmless_ = busy_ports_to_hosts(poll.view);
    roots_.clear();
    for (const counters::Root& root : poll.roots) {
        if (!root.has_victims(sides)) continue;
        roots_.insert(sides.key(root.port));
        if (root.host != kNone) harmless_.erase(sides.key(far_side(sides.of(root.host))));
    }
}

void Throttling::judge(const Poll& poll, const Trial& trial) {
    if (trial.has_helped()) return;
    is_hard_ = false;
    patience_.rest(poll, kEverywhere);
    poll.actions.push_back({Remedy::Throttle, Action::Step::Undone, kThrottleDeed, trial.evidence()});
}

// A host that has grown busy since may be the same hot spot, moved.
void Throttling::end_if_cool(const Poll& poll) {
    const auto is_hot = [&](const PortKey& key) {
        const SideId port = poll.view.sides.find(key);
        return port != kNone && poll.view.activity.ports[port].busy >= kStillHot;
    };
    const bool is_needed = std::ranges::any_of(roots_, is_hot) ||
                           !std::ranges::includes(harmless_, busy_ports_to_hosts(poll.view));
    cool_polls_ = is_needed ? 0 : cool_polls_ + 1;
    if (cool_polls_ < poll.options.lasting_polls << relapses_) return;
    is_hard_ = false;
    ended_at_ = poll.number;
    poll.actions.push_back({Remedy::Throttle, Action::Step::Ended, kThrottleDeed,
                            fmt::format("no hot spot for {}; the administrator's values are back",
                                        counted(cool_polls_, "poll"))});
}

void Throttling::describe(Measures& measures, Standing& standing) const {
    measures.throttles = is_hard_;
    if (is_hard_) standing.in_force.emplace_back(kThrottleDeed);
    patience_.add_advice(standing.advice);
}

}  // namespace ibweave::control
