#include "routing/repair/gaps.h"

#include <algorithm>
#include <optional>

#include "graph/disjoint_sets.h"
#include "routing/update/mixed_routes.h"

namespace ibweave {
namespace {

class GapCloser {
public:
    GapCloser(const SwitchGraph& graph, const Hindrances& hindrances, Tables& tables)
        : graph_(graph), hindrances_(hindrances), tables_(tables) {}

    // Ring by ring round the switches that are served, so that the new routes are short.
    void close(Lid lid, SwitchId destination, Transit transit) {
        const std::span<Port> ports = tables_.unicast.toward(lid);
        for (bool has_grown = true; std::exchange(has_grown, false);) {
            const std::vector<bool> is_served = served_switches(graph_.fabric(), lid, ports, hindrances_);
            const auto is_a_way = [&](const Link& link) {
                return is_served[link.to] && (transit == Transit::ThroughFixed || link.to == destination ||
                                              !hindrances_.is_fixed(link.to));
            };
            for (SwitchId at{0}; at < ports.size(); ++at) {
                if (is_served[at] || hindrances_.is_fixed(at)) continue;
                const std::span<const Link> links = graph_.links(at);
                // Each LID starts at another link, to spread the load.
                for (std::size_t i = 0; i < links.size(); ++i) {
                    const Link& link = links[(raw(lid) + i) % links.size()];
                    if (!is_a_way(link) || !is_safe(lid, at, link.port)) continue;
                    ports[at] = link.port;
                    has_grown = true;
                    break;
                }
            }
        }
    }

private:
    bool is_safe(Lid lid, SwitchId at, Port port) {
        // Most tables have no gap, and then their waits are never needed.
        if (!safe_) {
            safe_.emplace(Transition{graph_.fabric(), tables_, tables_, hindrances_}, tables_);
            is_sorted_ = safe_->sort_with_multicast();
        }
        if (!is_sorted_) return false;
        safe_->routes.begin(lid, tables_.unicast.toward(lid));
        return safe_->routes.add_waits(safe_->waits) && safe_->routes.try_port(at, port, safe_->waits);
    }

    const SwitchGraph& graph_;
    const Hindrances& hindrances_;
    Tables& tables_;
    std::optional<WaitsOfTables> safe_;
    bool is_sorted_ = false;
};

}  // namespace

std::vector<bool> served_switches(const Fabric& fabric, Lid lid, std::span<const Port> ports,
                                  const Hindrances& hindrances) {
    const Endpoint& to = fabric.endpoints()[fabric.endpoint_of(lid)];
    std::vector<bool> is_served(ports.size()), is_met(ports.size());
    for (const Doubt& doubt : hindrances.doubts_of(lid)) is_met[doubt.at] = true;
    is_served[to.at] = is_met[to.at] || ports[to.at] == to.switch_port;
    is_met[to.at] = true;
    std::vector<SwitchId> trail;
    for (SwitchId from{0}; from < ports.size(); ++from) {
        SwitchId at = from;
        for (trail.clear(); at != kNone && !is_met[at];) {
            is_met[at] = true;
            trail.push_back(at);
            at =
                raw(ports[at]) <= fabric.switches()[at].port_count ? fabric.channel(at, ports[at]).to : kNone;
        }
        for (const SwitchId on : trail) is_served[on] = at != kNone && is_served[at];
    }
    return is_served;
}

std::size_t count_gaps(const SwitchGraph& graph, const ForwardingTables& tables,
                       const Hindrances& hindrances) {
    if (hindrances.fixed.empty()) return 0;
    const Fabric& fabric = graph.fabric();
    SwitchSets parts(graph.size());
    for (const Link& link : graph.all_links()) {
        if (!hindrances.is_fixed(link.to) && !hindrances.is_fixed(graph.origin(link)))
            parts.join(graph.origin(link), link.to);
    }
    std::size_t gaps = 0;
    for (const EndpointId host : fabric.hosts()) {
        const Endpoint& to = fabric.endpoints()[host];
        if (to.lid == kNoLid) continue;
        const std::vector<bool> is_served =
            served_switches(fabric, to.lid, tables.toward(to.lid), hindrances);
        for (SwitchId at{0}; at < graph.size() && is_served[to.at]; ++at) {
            const auto is_in_part = [&](SwitchId other) { return parts.find(other) == parts.find(at); };
            gaps += !is_served[at] && !hindrances.is_fixed(at) &&
                    std::ranges::any_of(graph.neighbours(to.at), is_in_part);
        }
    }
    return gaps;
}

void close_gaps(const SwitchGraph& graph, const Hindrances& hindrances, Transit transit, Tables& tables) {
    const Fabric& fabric = graph.fabric();
    GapCloser closer(graph, hindrances, tables);
    const auto close_all = [&](Transit allowed) {
        for (std::size_t number = 1; number < tables.unicast.lid_count(); ++number) {
            const auto lid = static_cast<Lid>(number);
            if (const EndpointId id = fabric.endpoint_of(lid); id != kNone)
                closer.close(lid, fabric.endpoints()[id].at, allowed);
        }
    };
    // A route through a fixed switch may stand in the way of one that needs none, so it comes last.
    close_all(Transit::None);
    if (transit != Transit::None) close_all(transit);
}

}  // namespace ibweave
