#include "manager/status.h"

#include <algorithm>
#include <cmath>

#include "analysis/metrics/load_bound.h"
#include "analysis/verify/judgement.h"
#include "base/counts.h"
#include "counters/diagnosis.h"
#include "fabric/names.h"
#include "fabric/ndr.h"
#include "fabric/slow_cables.h"
#include "manager/drains.h"

namespace ibweave {
namespace {

// Those that were seen to go, and then any more that the shape calls for.
std::vector<std::string> missing_cables(const RoutedFabric& routed,
                                        const std::vector<LostParts::Cable>& lost) {
    const Fabric& fabric = routed.fabric;
    std::vector<std::string> names;
    names.reserve(lost.size());
    for (const LostParts::Cable& cable : lost) names.push_back(cable.name);
    for (const MissingCable& gap : routed.routing.miscabling.missing) {
        const Guid a = fabric.switches()[std::min(gap.a, gap.b)].guid,
                   b = fabric.switches()[std::max(gap.a, gap.b)].guid;
        std::size_t listed = std::ranges::count_if(
            lost, [&](const LostParts::Cable& cable) { return cable.a == a && cable.b == b; });
        for (; listed < gap.count; ++listed)
            names.push_back(
                fmt::format("{} to {} (inferred)", switch_name(fabric, gap.a), switch_name(fabric, gap.b)));
    }
    return names;
}

Status figures_of(const RoutedFabric& routed) {
    Status status;
    const Fabric& fabric = routed.fabric;
    const Routing& routing = routed.routing;
    status.engine = routed.engine.name;
    status.topology = routing.topology_words();
    status.method = routing.state.is_kept ? "routes that it keeps" : routing.method;
    status.host_count = fabric.hosts().size();
    status.switch_count = fabric.switches().size();
    const Judgement judgement = judge(fabric, routing.tables, routing.verdict);
    status.headline = judgement.headline;
    status.safe = is_safe(routed, judgement);
    status.is_unsafe = judgement.grade < Judgement::Grade::Unverified;
    status.unreachable_host_pairs = judgement.unreachable_host_pairs;
    status.peak_load = routing.verdict.peak_load;
    status.load_bound = status.safe ? peak_load_bound(fabric, status.peak_load) : peak_load_bound(fabric);
    status.demand = measure_demand(fabric, routing.tables.unicast, routed.request.partitions, 1);
    if (const std::string doubt = doubt_on_ndr(fabric); !doubt.empty())
        status.warnings.push_back(doubt + "; " + kNdrRemedy);
    status.forgone = routing.forgone;
    status.fallback = routing.fallback;
    for (const SlowCable& cable : find_slow_cables(fabric)) {
        status.slow.push_back(fmt::format("{} at {}, not {}", port_name(fabric, cable.channel),
                                          fabric.cable_of(cable.channel).rate.name(), cable.usual.name()));
    }
    return status;
}

// The target's verdict is not that of the switches until they hold it, nor while some entries are not known.
void qualify_verdict(const Standing& standing, Status& status) {
    const Update& update = standing.target->routing.update;
    const auto at_stake =
        static_cast<std::uint64_t>(std::ceil(update.verdict.repaired_pairs + update.verdict.dark_pairs));
    const auto only_moves = [](const Stage& stage) {
        return stage.kind != Stage::Kind::Repair && stage.kind != Stage::Kind::Blank;
    };
    if (standing.has_lost_cables) {
        status.safe = status.is_unsafe = false;
        status.headline = "UNFINISHED: a cable has failed, and its routes are not repaired yet.";
    } else if (!standing.has_reached_target &&
               (update.plan.stages.empty() || !std::ranges::all_of(update.plan.stages, only_moves))) {
        status.safe = status.is_unsafe = false;
        status.unreachable_host_pairs += at_stake;
        status.headline = at_stake > 0
                              ? fmt::format("UNFINISHED: up to {} have no route until the change ends.",
                                            counted(status.unreachable_host_pairs, "host pair"))
                              : "UNFINISHED: the switches have not acknowledged the tables yet.";
    } else if (standing.has_unknown_entries) {
        status.safe = status.is_unsafe = false;
        status.headline =
            fmt::format("NOT VERIFIED: some entries could not be read back, and up to {} may have no route.",
                        counted(status.unreachable_host_pairs, "host pair"));
    }
}

void describe_parts(const Standing& standing, Status& status) {
    const RoutedFabric& routed = *standing.target;
    const Fabric& fabric = routed.fabric;
    status.missing_switches = standing.lost_switches;
    status.missing = missing_cables(routed, standing.lost_cables);
    for (const CableId cable : standing.unused.suppressed) status.held.push_back(cable_name(fabric, cable));
    for (const SwitchId at : standing.unresponsive) status.unresponsive.push_back(switch_name(fabric, at));
    status.drained = describe_drains(standing, standing.unused.drained);
    for (const ListedParts& listed : standing.unused.unknown_drained)
        status.drained.push_back({fmt::format("line {} of the drain file", listed.number), false,
                                  listed.fault, kDrainSources[raw(Drain::Source::File)]});
}

}  // namespace

// A part that is clear stays so through later sweeps, unless one of them goes wrong.
std::vector<Status::Drained> describe_drains(const Standing& standing, const std::vector<Drain>& drains) {
    if (drains.empty()) return {};
    const RoutedFabric& routed = *standing.target;
    const SwitchGraph usable = SwitchGraph::usable(routed.fabric);
    const Phase phase = standing.phase == Phase::Multicast ? Phase::Sending : standing.phase;
    std::vector<Status::Drained> parts;
    for (const Drain& drain : drains) {
        const bool is_down = drain.channels_in(routed.fabric).empty();
        std::string reason = what_keeps(routed, usable, drain);
        if (reason.empty() && !is_down && phase != Phase::Settled &&
            (!drain.is_clear || phase == Phase::Waiting || !standing.waiting_for.empty() ||
             standing.has_lost_cables))
            reason = fmt::format("the manager is {}, not settled", kPhaseNames[raw(phase)]);
        parts.push_back({drain.name, reason.empty(), reason, kDrainSources[raw(drain.source)],
                         printable(drain.reason), is_down});
    }
    return parts;
}

Status StatusComposer::compose(const Standing& standing, Time now, std::int64_t epoch_seconds,
                               const Alternative& alternative) {
    const auto epoch_of = [&](std::optional<Time> time) {
        return time ? epoch_seconds - std::chrono::round<std::chrono::seconds>(now - *time).count() : 0;
    };
    Status status;
    if (standing.target) {
        if (described_.lock() != standing.target) figures_ = figures_of(*standing.target);
        described_ = standing.target;
        status = figures_;
        qualify_verdict(standing, status);
        describe_parts(standing, status);
        status.mode =
            kModeNames[raw(standing.phase == Phase::Observing ? Mode::Observing : mode_of(*standing.target))];
        if (alternative.to.lock() == standing.target) status.alternative = alternative.figures;
    }
    status.written = epoch_seconds;
    status.last_sweep = epoch_of(standing.last_routed);
    status.master = standing.phase != Phase::Standby;
    status.phase = kPhaseNames[raw(standing.phase)];
    status.phase_since = status.master ? epoch_of(standing.since) : 0;
    status.waiting_for = standing.waiting_for;
    status.in_force = standing.phase == Phase::Settled || (standing.phase == Phase::Observing &&
                                                           standing.target && !standing.has_unknown_entries);
    status.ignored_lines = standing.ignored_lines;
    status.file_faults = standing.file_faults;
    if (!standing.refusals.empty()) status.fallback = standing.refusals;
    if (!standing.other_engine.empty()) {
        status.engine = standing.other_engine;
        if (!standing.refusals.empty())
            status.fallback = fmt::format("{} routes, since {}", status.engine, standing.refusals);
    }
    const auto& [time, seconds, stages, figures] = standing.last_change;
    status.last_change = {epoch_of(time),        seconds,           stages, figures.entries,
                          figures.moved_share(), figures.dark_pairs};
    const LastHealing& healing = standing.last_healing;
    status.last_healing = {epoch_of(healing.time), healing.seconds, healing.cables, healing.blocks,
                           healing.pairs};
    return status;
}

void describe_control(const control::Observation& poll, const control::Outlook& outlook,
                      Status::Control& status) {
    constexpr std::size_t kMostRoots = 10;
    status.root_count = outlook.roots.size();
    status.roots.clear();
    for (const counters::Root& root :
         std::span(outlook.roots).first(std::min(outlook.roots.size(), kMostRoots)))
        status.roots.push_back(root_words(poll.sides, poll.activity, root));
    for (std::size_t index = 0; index < outlook.standings.size(); ++index) {
        Status::Remedy& remedy = status.remedies[control::kRemedyNames[index]];
        remedy.in_force = outlook.standings[index].in_force;
        remedy.advice = outlook.standings[index].advice;
        for (const char* step : control::kStepNames) remedy.actions.try_emplace(step);
    }
    for (const control::Action& action : outlook.actions)
        ++status.remedies[control::kRemedyNames[raw(action.remedy)]]
              .actions[control::kStepNames[raw(action.step)]];
}

}  // namespace ibweave
