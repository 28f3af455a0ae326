#include "frontend/status.h"

#include "analysis/metrics/load_bound.h"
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
        if (port.cable == kNone || part.port.value_or(port.port) != port.port) continue;
        const ChannelId id = fabric.channel_id(part.at, port.port);
        if (!port.joins_switches()) {
            if (fabric.endpoints()[port.endpoint].is_host()) return "a host is cabled to it";
        } else if (load[id] + load[port.reverse] > 0) {
            return "host traffic has no other way";
        } else if (part.port && usable.target(id) != kNone) {
            reason = "it is the only way to a switch";
        }
    }
    if (routed.is_remnant) return "the engine has refused the fabric";
    return in_force ? reason : "routes are still moving";
}

}  // namespace

void describe_routing(const RoutedFabric& routed, const std::vector<CableId>& held,
                      const std::vector<Part>& drained, Status& status) {
    const Fabric& fabric = routed.fabric;
    const Routing& routing = routed.routing;
    status.engine = routed.engine;
    status.shape = routing.topology;
    status.method = routing.method;
    status.hosts = fabric.hosts().size();
    status.switches = fabric.switches().size();
    status.lost_pairs = routing.verdict.hosts.lost_pairs + routing.verdict.unjoined_host_pairs;
    status.safe = routing.verdict.safe() && status.lost_pairs == 0;
    status.peak_load = routing.verdict.peak_load;
    status.load_bound = status.safe ? peak_load_bound(fabric, status.peak_load) : peak_load_bound(fabric);

    status.missing = status.slow = status.held = {};
    for (const MissingCable& gap : routing.miscabling.missing) {
        status.missing.insert(
            status.missing.end(), gap.count,
            fmt::format("{} to {}", switch_name(fabric, gap.a), switch_name(fabric, gap.b)));
    }
    for (const SlowCable& cable : find_slow_cables(fabric)) {
        status.slow.push_back(fmt::format("{} at {}, not {}", port_name(fabric, cable.channel),
                                          fabric.cable_of(cable.channel).rate.name(), cable.usual.name()));
    }
    for (const CableId cable : held) status.held.push_back(cable_name(fabric, cable));

    const SwitchGraph usable = SwitchGraph::usable(fabric);
    status.drained.clear();
    for (const Part& part : drained) {
        const std::string reason = what_keeps(routed, usable, part, status.in_force);
        status.drained.push_back({part.port ? port_name(fabric, fabric.channel_id(part.at, *part.port))
                                            : switch_name(fabric, part.at),
                                  reason.empty(), reason});
    }
}

}  // namespace ibweave
