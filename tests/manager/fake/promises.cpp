#include "tests/manager/fake/promises.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/status_review.h"
#include "graph/disjoint_sets.h"

namespace ibweave::fake {
namespace {

template <class... Args>
void require(bool holds, fmt::format_string<Args...> broken, Args&&... args) {
    if (!holds) throw std::logic_error(fmt::format(broken, std::forward<Args>(args)...));
}

}  // namespace

Promises::Promises(const FakeFabric& fabric, FakeOpensm& opensm) : fabric_(fabric), opensm_(opensm) {
    opensm.before_healing = [this] { take_stock(); };
    opensm.after_discovery = [this] {
        check_healing();
        take_stock();
    };
    opensm.after_packet = [this] { check_packet(); };
}

// It costs one timeout at most. If it knew of all the damage, no host is left without a route.
void Promises::check_healing() {
    require(opensm_.timeouts <= 1, "healing has waited for {} timeouts", opensm_.timeouts);
    const Standing& standing = opensm_.standing();
    if (std::exchange(last_healing_, standing.last_healing.time) == standing.last_healing.time ||
        !last_healing_)
        return;
    ++healed_sweeps;
    const Fabric &whole = fabric_.whole(), &known = standing.target->fabric;
    const std::vector<CableId> in_whole = fabric_.cables_in_whole(known);
    const auto is_gone = [&](const Channel& port) {
        return port.joins_switches() && !fabric_.is_active(in_whole[port.cable]);
    };
    if (std::ranges::any_of(known.channels(), is_gone)) return;
    require(!standing.has_lost_cables && standing.target->routing.verdict.hosts.sound(),
            "the healed tables are not sound");
    const Arrivals arrivals(fabric_);
    const std::vector<unsigned> senders = active_hosts(fabric_);
    for (std::size_t host = 0; host < whole.hosts().size(); ++host) {
        const Endpoint& to = whole.endpoints()[whole.hosts()[host]];
        const EndpointId id = known.find_endpoint(to.guid);
        if (id == kNone || !fabric_.is_active(whole.channels()[whole.channel_to(to)].cable)) continue;
        for (const Switch& at : known.switches()) {
            const SwitchId from = fabric_.find(at.guid);
            require(at.component != known.switches()[known.endpoints()[id].at].component || from == kNone ||
                        senders[from] == 0 || arrivals.arrives(host, from),
                    "after healing, switch {} has no route to host {}", +from, host);
        }
    }
}

void Promises::take_stock() {
    version_ = fabric_.version();
    at_start_ = Arrivals(fabric_);
    senders_ = active_hosts(fabric_);
    had_loop_ = !at_start_.loop().empty() || !credit_loop(fabric_).empty();
    has_gone_dark_ = has_been_blind_ = false;
    note_progress();
    was_cut_short_ = is_in_mid_change_;
}

void Promises::note_progress() {
    if (opensm_.standing().target) is_in_mid_change_ = !opensm_.standing().has_reached_target;
}

bool Promises::is_in_sight(SwitchId at) const {
    const std::shared_ptr<const View> view = opensm_.view();
    return view && view->target->fabric.find_switch(fabric_.at(at).guid) != kNone;
}

void Promises::check_loop(const std::vector<SwitchId>& loop, const char* kind) {
    if (loop.empty() || had_loop_) return;
    const std::shared_ptr<const View> view = opensm_.view();
    // Nothing tells where packets go after an entry or an SL2VL map that was never read.
    bool is_blind =
        view && (view->has_guessed_maps || std::ranges::any_of(view->hindrances.doubts, &Doubt::is_unread));
    // OpenSM activates new links even if a switch has missed what had to come before that.
    is_blind |= view && !view->hindrances.inactive.empty() && opensm_.standing().phase == Phase::Waiting;
    require(is_blind, "in the phase {}, a {} loop through the switches {}",
            kPhaseNames[raw(opensm_.standing().phase)], kind,
            fmt::join(std::vector<unsigned>(loop.begin(), loop.end()), " "));
    blind_sweeps += !std::exchange(has_been_blind_, true);
}

void Promises::check_dark(const Arrivals& now) {
    // The manager may be moving routes onto what has just failed.
    if (fabric_.version() != version_) return;
    const Fabric& whole = fabric_.whole();
    for (std::size_t host = 0; host < whole.hosts().size(); ++host) {
        for (SwitchId from{0}; from < senders_.size(); ++from) {
            if (senders_[from] <= (from == whole.endpoints()[whole.hosts()[host]].at) ||
                !at_start_.arrives(host, from) || now.arrives(host, from))
                continue;
            require(opensm_.standing().phase != Phase::Healing, "healing has cut switch {} off from host {}",
                    +from, host);
            const Routing& routing = opensm_.view()->target->routing;
            const Update& update = routing.update;
            const Lid lid = whole.endpoints()[whole.hosts()[host]].lid;
            // The manager cannot know of a route by an entry that was never read.
            if (update.verdict.dark_pairs == 0 &&
                std::ranges::any_of(opensm_.view()->hindrances.doubts_of(lid), &Doubt::is_unread))
                continue;
            require(update.verdict.dark_pairs > 0,
                    "switch {} has lost host {}, and the plan told of no dark pair", +from, host);
            // The tables of a guarded engine are no choice of ours.
            if (opensm_.guarded) return;
            // With nothing to repair and no loop, to keep the tables is a lossless candidate. But those of a
            // change that was cut short may leave no room for a multicast tree.
            require(was_cut_short_ || update.plan.begins_with_loop || update.verdict.repaired_pairs > 0 ||
                        !opensm_.view()->hindrances.inactive.empty() ||
                        !opensm_.view()->hindrances.doubts.empty(),
                    "switch {} has lost host {} for nothing", +from, host);
            if (!std::exchange(has_gone_dark_, true)) check_no_lossless_candidate();
            return;
        }
    }
}

// A second opinion, from the same tables but without the rule and the history that the manager has.
void Promises::check_no_lossless_candidate() {
    ++dark_sweeps;
    const View& view = *opensm_.view();
    const RoutedFabric& target = *view.target;
    // The View does not tell the multicast trees, which may be part of a loop or stuck in a fixed switch.
    if (opensm_.setup.has_multicast &&
        (target.routing.update.plan.begins_with_loop || !view.hindrances.fixed.empty()))
        return;
    const InForce held{*view.start, std::vector<bool>(target.fabric.channels().size()), {}, view.hindrances};
    Previous previous{target.fabric, held.tables, nullptr};
    previous.in_force = &held;
    const Settled other = settle(target.fabric, {&target.engine, 1}, target.request, &previous);
    require(!other.routed ||
                std::ranges::any_of(other.updates,
                                    [](const Update& update) { return update.verdict.dark_pairs > 0; }) ||
                other.routed->routing.verdict.hosts.lost_pairs > target.routing.verdict.hosts.lost_pairs,
            "pairs go dark, and a manager without stored state would lose none");
}

void Promises::check_packet() {
    note_progress();
    const Arrivals now(fabric_);
    const std::vector<SwitchId> credit = credit_loop(fabric_);
    check_loop(now.loop(), "forwarding");
    check_loop(credit, "credit");
    had_loop_ &= !now.loop().empty() || !credit.empty();
    check_dark(now);
    if (opensm_.standing().phase == Phase::Settled && !opensm_.is_outdated())
        require(lost_pairs() == 0, "it is settled with pairs lost");
}

std::uint64_t Promises::lost_pairs() const {
    const Fabric& whole = fabric_.whole();
    const Arrivals arrivals(fabric_);
    const std::vector<unsigned> senders = active_hosts(fabric_);
    std::uint64_t lost = 0;
    for (std::size_t host = 0; host < whole.hosts().size(); ++host) {
        const Endpoint& to = whole.endpoints()[whole.hosts()[host]];
        if (!is_in_sight(to.at) || !fabric_.is_active(whole.channels()[whole.channel_to(to)].cable)) continue;
        for (SwitchId from{0}; from < senders.size(); ++from)
            lost += !arrivals.arrives(host, from) && is_in_sight(from) ? senders[from] - (from == to.at) : 0;
    }
    return lost;
}

void Promises::check_status() {
    note_progress();
    if (opensm_.is_outdated() || !opensm_.standing().target) return;
    Status status = opensm_.status();
    const std::uint64_t lost = lost_pairs();
    require(!status.safe || lost == 0, "the status says safe, and {} pairs are lost", lost);
    const Standing& standing = opensm_.standing();
    if (standing.has_reached_target && !standing.has_unknown_entries)
        require(status.unreachable_host_pairs >= lost, "the status counts {} lost pairs of {}",
                status.unreachable_host_pairs, lost);
    const bool is_green =
        review(status, opensm_.epoch_seconds(), Status::kRefreshSeconds, false).findings.empty();
    require(!is_green || status.in_force, "the status is green too early");
    if (!status.in_force) return;

    const Fabric& found = standing.target->fabric;
    for (SwitchId at{0}; at < found.switches().size(); ++at) {
        const SwitchId id = fabric_.find(found.switches()[at].guid);
        for (const Endpoint& end : found.endpoints())
            require(fabric_.entry(id, end.lid) == standing.target->routing.tables.unicast.port(at, end.lid),
                    "switch {} has other entries than are in force", +id);
    }
    const std::vector<bool> is_used = cables_in_use(fabric_, Arrivals(fabric_));
    const std::vector<CableId> in_whole = fabric_.cables_in_whole(found);
    for (std::size_t i = 0; i < standing.unused.drained.size(); ++i) {
        for (const ChannelId id : standing.unused.drained[i].channels_in(found))
            require(!status.drained[i].safe_to_pull || !is_used[in_whole[found.channels()[id].cable]],
                    "{} is not safe to pull", status.drained[i].name);
    }
}

std::string Promises::unserved_pair() const {
    const Fabric& whole = fabric_.whole();
    const Fabric& found = opensm_.view()->target->fabric;
    // A cable that is drained or suppressed need serve only to join switches that listen.
    std::vector<bool> is_usable(whole.plan().cables.size());
    const std::vector<CableId> in_whole = fabric_.cables_in_whole(found);
    for (CableId cable{0}; cable < in_whole.size(); ++cable) {
        if (fabric_.is_active(in_whole[cable]))
            is_usable[in_whole[cable]] = found.plan().cables[cable].healthy;
    }
    SwitchSets joined(whole.switches().size());
    for (const Channel& port : whole.channels()) {
        if (port.joins_switches() && fabric_.is_active(port.cable) && listens(port.from) && listens(port.to))
            joined.join(port.from, port.to);
    }
    const auto leads_into = [&](const Channel& port, SwitchId part) {
        return port.joins_switches() && is_usable[port.cable] && listens(port.to) &&
               joined.find(port.to) == joined.find(part);
    };
    const Arrivals arrivals(fabric_);
    const std::vector<unsigned> senders = active_hosts(fabric_);
    for (std::size_t host = 0; host < whole.hosts().size(); ++host) {
        const Endpoint& to = whole.endpoints()[whole.hosts()[host]];
        if (!is_in_sight(to.at) || !fabric_.is_active(whole.channels()[whole.channel_to(to)].cable)) continue;
        const auto can_serve = [&](SwitchId from) {
            if (listens(to.at)) return joined.find(from) == joined.find(to.at);
            return fabric_.entry(to.at, to.lid) == to.switch_port &&
                   std::ranges::any_of(whole.ports(to.at),
                                       [&](const Channel& port) { return leads_into(port, from); });
        };
        for (SwitchId from{0}; from < senders.size(); ++from) {
            if (senders[from] == 0 || arrivals.arrives(host, from) || !is_in_sight(from)) continue;
            SwitchId first = from;
            if (const Port port = fabric_.entry(from, to.lid); !listens(from) && port != kNoPort) {
                const Channel& out = whole.channel(from, port);
                if (out.joins_switches() && is_usable[out.cable]) first = out.to;
            }
            if (listens(first) && can_serve(first))
                return fmt::format("switch {} has no route to host {} at switch {}", +from, host, +to.at);
        }
    }
    return "";
}

void Promises::check_settled() {
    check_status();
    Status status = opensm_.status();
    const StatusReview found = review(status, opensm_.epoch_seconds(), Status::kRefreshSeconds, false);
    require(status.in_force && found.findings.empty(), "it has not settled: {}",
            fmt::join(found.findings, "; "));
    require(lost_pairs() == 0 && credit_loop(fabric_).empty(), "it has settled on bad tables");
    for (unsigned i = 0; i < 2 && opensm_.setup.has_multicast; ++i) {
        const auto group = static_cast<Lid>(kFirstMulticastLid + i);
        const std::vector<EndpointId> members = opensm_.members_of(group);
        require(
            reached_by_multicast(fabric_, group, members.front()) == std::set(members.begin(), members.end()),
            "group {} is partial", i);
    }
}

}  // namespace ibweave::fake
