#include "routing/problem.h"

#include <algorithm>

namespace ibweave {
namespace {

void append_lids(const Fabric& fabric, EndpointId id, std::vector<Destination>& to) {
    const Endpoint& endpoint = fabric.endpoints()[id];
    for (unsigned offset = 0; offset < endpoint.lid_count; ++offset) {
        to.push_back(
            {endpoint.lid_at(offset), id, endpoint.at, endpoint.switch_port, offset, endpoint.lid_count});
    }
}

std::vector<HostClass> classify_hosts(const Fabric& fabric, const Roles& roles) {
    enum Class : std::uint8_t { Compute, Io, Other, Taken };
    std::vector<Class> class_of(fabric.endpoints().size(), roles.compute.empty() ? Compute : Other);
    for (const EndpointId id : roles.compute) class_of[id] = Compute;
    for (const EndpointId id : roles.io) class_of[id] = Io;
    std::vector<HostClass> classes(Taken);
    for (const std::vector<EndpointId>* list : {&roles.routed_first, &fabric.hosts()}) {
        for (const EndpointId id : *list) {
            if (class_of[id] == Taken || !fabric.endpoints()[id].is_host()) continue;
            append_lids(fabric, id, classes[class_of[id]]);
            class_of[id] = Taken;
        }
    }
    std::erase_if(classes, [](const HostClass& hosts) { return hosts.empty(); });
    return classes;
}

template <class Id>
std::vector<Id> matched_ids(std::vector<Id> ids, const ListBy<Id, Id>& match) {
    for (Id& id : ids) id = match[id];
    std::erase(ids, Id{kNone});
    return ids;
}

}  // namespace

Roles Roles::matched(const FabricMatch& match) const {
    return {matched_ids(roots, match.switches), matched_ids(compute, match.endpoints),
            matched_ids(io, match.endpoints), matched_ids(routed_first, match.endpoints)};
}

Problem::Problem(const Fabric& fabric, Roles given_roles, unsigned layer_count, unsigned thread_count,
                 const Tuning& given_tuning, const Budget& given_budget, Progress given_progress,
                 const DemandSources& sources)
    : graph(SwitchGraph::usable(fabric)),
      roles(std::move(given_roles)),
      layers(layer_count),
      workers(thread_count),
      tuning(given_tuning),
      budget(given_budget),
      progress(std::move(given_progress)),
      demand(graph, sources),
      model(graph),
      classes(classify_hosts(fabric, roles)) {
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id) {
        if (!fabric.endpoints()[id].is_host()) append_lids(fabric, id, management);
    }
    for (HostClass& hosts : classes) {
        for (Destination& to : hosts)
            to.senders = demand.leading().weight[to.at] > 0 ? demand.possible().rest : kNobody;
    }
}

bool Problem::has_upper_hosts() const {
    const Senders& hosts = demand.possible().senders[kAllHosts];
    return hosts.switches.size() < graph.size() &&
           std::ranges::any_of(graph.all_links(), [&](const Link& link) {
               return hosts.weight[graph.origin(link)] > 0 && hosts.weight[link.to] > 0;
           });
}

HostClass Problem::destinations_of(const DemandClass& traffic) const {
    HostClass hosts;
    for (const EndpointId id : fabric().hosts()) {
        if (traffic.senders_of[id] != kNobody) append_lids(fabric(), id, hosts);
    }
    for (Destination& to : hosts) to.senders = traffic.senders_of[to.endpoint];
    return traffic.kind == DemandClass::Kind::Hosts ? hosts : first_lids_of(std::move(hosts));
}

}  // namespace ibweave
