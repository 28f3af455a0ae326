#include "frontend/status.h"

#include <algorithm>

#include "analysis/metrics/load_bound.h"
#include "analysis/verify/judgement.h"
#include "counters/diagnosis.h"
#include "fabric/names.h"
#include "topology/slow_cables.h"

namespace ibweave {
namespace {

// Empty if nothing does.
std::string what_keeps(const RoutedFabric& routed, const SwitchGraph& usable, const Part& part,
                       bool in_force) {
    const Fabric& fabric = routed.fabric;
    const std::vector<double>& load = routed.routing.verdict.load;
    std::string reason;
    for (const Channel& port : fabric.ports(part.at)) {
        if (!part.has_cable_at(port)) continue;
        const ChannelId id = fabric.channel_id(part.at, port.port);
        if (!port.joins_switches()) {
            if (fabric.endpoints()[port.endpoint].is_host()) return "a host is cabled to it";
        } else if (load[id] + load[port.reverse] > 0) {
            return "host traffic has no other way";
        } else if (part.port && usable.target(id) != kNone) {
            reason = "it is the only way to a switch";
        }
    }
    if (routed.is_refused) return "the engine has refused the fabric";
    return in_force ? reason : "routes are still moving";
}

// Those that were seen to go, and then any more that the shape calls for.
std::vector<std::string> missing_cables(const RoutedFabric& routed, const LostParts& lost) {
    const Fabric& fabric = routed.fabric;
    std::vector<std::string> names;
    for (const LostParts::Cable& cable : lost.cables()) names.push_back(cable.name);
    for (const MissingCable& gap : routed.routing.miscabling.missing) {
        const Guid a = fabric.switches()[std::min(gap.a, gap.b)].guid,
                   b = fabric.switches()[std::max(gap.a, gap.b)].guid;
        std::size_t listed = std::ranges::count_if(
            lost.cables(), [&](const LostParts::Cable& cable) { return cable.a == a && cable.b == b; });
        for (; listed < gap.count; ++listed)
            names.push_back(
                fmt::format("{} to {} (inferred)", switch_name(fabric, gap.a), switch_name(fabric, gap.b)));
    }
    return names;
}

}  // namespace

void describe_routing(const RoutedFabric& routed, Status& status) {
    const Fabric& fabric = routed.fabric;
    const Routing& routing = routed.routing;
    status.engine = routed.engine.name;
    status.topology = routing.topology_words();
    status.method = routing.method;
    status.host_count = fabric.hosts().size();
    status.switch_count = fabric.switches().size();
    const Judgement judgement = judge(fabric, routing.tables, routing.verdict);
    status.headline = judgement.headline;
    status.safe = judgement.passes();
    status.unreachable_host_pairs = judgement.unreachable_host_pairs;
    status.peak_load = routing.verdict.peak_load;
    status.load_bound = status.safe ? peak_load_bound(fabric, status.peak_load) : peak_load_bound(fabric);
    status.slow.clear();
    for (const SlowCable& cable : find_slow_cables(fabric)) {
        status.slow.push_back(fmt::format("{} at {}, not {}", port_name(fabric, cable.channel),
                                          fabric.cable_of(cable.channel).rate.name(), cable.usual.name()));
    }
}

void describe_parts(const RoutedFabric& routed, const PartsOutOfUse& unused, const LostParts& lost,
                    Status& status) {
    const Fabric& fabric = routed.fabric;
    status.missing_switches = lost.switches();
    status.missing = missing_cables(routed, lost);
    status.held.clear();
    for (const CableId cable : unused.held) status.held.push_back(cable_name(fabric, cable));

    status.drained.clear();
    if (unused.drained.empty()) return;
    const SwitchGraph usable = SwitchGraph::usable(fabric);
    for (const Part& part : unused.drained) {
        const std::string reason = what_keeps(routed, usable, part, status.in_force);
        status.drained.push_back({part.port ? port_name(fabric, fabric.channel_id(part.at, *part.port))
                                            : switch_name(fabric, part.at),
                                  reason.empty(), reason});
    }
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
