#include "control/rerouting.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/counts.h"
#include "control/relief.h"
#include "counters/diagnosis.h"

namespace ibweave::control {
namespace {

using counters::Root;

constexpr std::size_t kMostMovesAtOnce = 16, kMostMoves = 256;

// Those at the switches of the tree. An adapter's own counters may not be polled.
std::vector<EndpointId> hosts_near(const counters::FlowView& view, const Root& root) {
    if (!root.senders.empty()) return root.senders;
    std::set<SwitchId> switches;
    for (const SideId port : root.tree)
        switches.insert(view.fabric.channels()[view.sides.channel(port)].from);
    std::vector<EndpointId> hosts;
    std::ranges::copy_if(view.fabric.hosts(), std::back_inserter(hosts), [&](EndpointId host) {
        return switches.contains(view.fabric.endpoints()[host].at);
    });
    return hosts;
}

}  // namespace

void Rerouting::review(const Poll& poll, bool may_begin) {
    std::set<PortKey> hot;
    for (const Root& root : poll.roots) {
        if (root.kind == Root::Kind::HotCable) hot.insert(poll.view.sides.key(root.port));
    }
    patience_.note(poll, hot);
    const bool was_on_trial = is_on_trial();
    const std::size_t taken_back = moves_.remove_if([&](Move& move) { return !follow_up(poll, move); });
    if (may_begin && !was_on_trial && taken_back == 0) begin(poll);
}

bool Rerouting::follow_up(const Poll& poll, Move& move) {
    if (move.trial) {
        move.trial->note(poll);
        if (!move.trial->is_over()) return true;
        const Trial trial = *std::exchange(move.trial, std::nullopt);
        if (!trial.has_helped())
            poll.actions.push_back({Remedy::Reroute, Action::Step::Undone, move.deed, trial.evidence()});
        return trial.has_helped();
    }
    const bool is_used = std::ranges::any_of(move.diversions, [&](const Diversion& diversion) {
        const EndpointId host = poll.view.fabric.find_endpoint(diversion.to);
        return host != kNone && poll.view.receives(host);
    });
    move.idle_polls = is_used ? 0 : move.idle_polls + 1;
    if (move.idle_polls < Patience::rest_length(poll, 0)) return true;
    poll.actions.push_back(
        {Remedy::Reroute, Action::Step::Ended, move.deed,
         fmt::format("their hosts have been idle for {}", counted(move.idle_polls, "poll"))});
    return false;
}

void Rerouting::begin(const Poll& poll) {
    constexpr double kLeastGain = 0.05;
    const Sides& sides = poll.view.sides;
    std::optional<Relief> relief;
    std::size_t tried = 0;
    for (const Root& root : poll.roots) {
        const PortKey key = sides.key(root.port);
        if (root.kind != Root::Kind::HotCable || root.tree.empty() || !patience_.is_due(poll, key)) continue;
        if (++tried > kMostMovesAtOnce || moves_.size() == kMostMoves) return;
        if (!relief) relief.emplace(poll.view, poll.rule);
        Move move{
            "move routes off " + sides.name(root.port), relief->relieve(root, patience_.rests(key)), {}};
        const std::string evidence = fmt::format("for {} {}", counted(poll.options.lasting_polls, "poll"),
                                                 root_evidence(sides, poll.view.activity, root));
        if (move.diversions.empty()) {
            // Told once: under heavy traffic that is the lasting state of many cables.
            if (patience_.rests(key) == 0)
                poll.actions.push_back({Remedy::Reroute, Action::Step::Withheld, move.deed,
                                        "no legal route has room; " + evidence});
            patience_.rest(poll, key);
        } else if (poll.decide(Remedy::Reroute, move.deed,
                               fmt::format("{}; the move takes {}", evidence,
                                           counted(move.diversions.size(), "entry", "entries")))) {
            patience_.rest(poll, key);
            move.trial.emplace(poll, hosts_near(poll.view, root), kLeastGain * sides.gbps(root.port));
            moves_.push_back(std::move(move));
        } else {
            patience_.rest(poll, key, poll.actions.back().text());
        }
    }
}

bool Rerouting::is_on_trial() const {
    return std::ranges::any_of(moves_, [](const Move& move) { return move.trial.has_value(); });
}

bool Rerouting::may_cure(const Poll& poll, const Root& root) const {
    return root.kind == Root::Kind::HotCable && poll.options.allows[raw(Remedy::Reroute)] &&
           patience_.rests(poll.view.sides.key(root.port)) == 0;
}

void Rerouting::describe(Measures& measures, Standing& standing) const {
    for (const Move& move : moves_) {
        measures.diversions.insert(measures.diversions.end(), move.diversions.begin(), move.diversions.end());
        standing.in_force.push_back(move.deed);
    }
    patience_.add_advice(standing.advice);
}

}  // namespace ibweave::control
