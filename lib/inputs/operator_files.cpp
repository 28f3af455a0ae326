#include "inputs/operator_files.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/lists/guid_list.h"
#include "formats/lists/servers.h"

namespace ibweave {
namespace {

// A GUID names a port or, as a node GUID, all the ports of an adapter.
std::vector<EndpointId> endpoints_in(const Fabric& fabric, const OperatorFile<ListFile>& file,
                                     Warnings& warnings) {
    if (!file.contents) return {};
    const std::string& source = file.contents->source;
    const std::vector<ListedGuid> listed = guids_in(*file.contents, warnings, &fabric);
    std::multimap<Guid, EndpointId> ports_of_node;
    for (EndpointId id{0}; id < fabric.endpoints().size(); ++id)
        ports_of_node.emplace(fabric.endpoint_node(id).guid, id);
    std::vector<EndpointId> endpoints;
    for (const ListedGuid& entry : listed) {
        const auto [first, end] = ports_of_node.equal_range(entry.guid);
        if (const EndpointId port = fabric.find_endpoint(entry.guid); port != kNone) {
            endpoints.push_back(port);
        } else if (first == end) {
            warnings.push_back(
                fmt::format("{}:{}: {} is not in the fabric; remove the line if it is gone for good", source,
                            entry.line, guid_text(entry.guid)));
        } else {
            for (auto at = first; at != end; ++at) endpoints.push_back(at->second);
        }
    }
    if (endpoints.empty()) {
        warnings.push_back(fmt::format(
            "{} is ignored: {} names nothing in the fabric; list one GUID to a line", file.option, source));
    }
    return endpoints;
}

Roles roles_in(const Fabric& fabric, const OperatorFiles& files, Warnings& warnings) {
    Roles roles;
    // As in OpenSM's updn, an adapter stands for its switch.
    for (const EndpointId id : endpoints_in(fabric, files.roots, warnings)) {
        const SwitchId at = fabric.endpoints()[id].at;
        if (std::find(roles.roots.begin(), roles.roots.end(), at) == roles.roots.end())
            roles.roots.push_back(at);
    }
    roles.compute = endpoints_in(fabric, files.compute, warnings);
    roles.io = endpoints_in(fabric, files.io, warnings);
    roles.routed_first = endpoints_in(fabric, files.order, warnings);
    return roles;
}

std::vector<CableId> cables_of(const Fabric& fabric, const std::vector<Part>& parts) {
    std::vector<CableId> cables;
    for (const Part& part : parts) {
        for (const Channel& channel : fabric.ports(part.at)) {
            if (part.has_cable_at(channel)) cables.push_back(channel.cable);
        }
    }
    return cables;
}

}  // namespace

OperatorFiles OperatorFiles::named(const RoleFiles& roles, const std::string& drain_file,
                                   const WorkloadFiles& workload) {
    return {{"root_guid_file", roles.root_guid_file},
            {"cn_guid_file", roles.cn_guid_file},
            {"io_guid_file", roles.io_guid_file},
            {"guid_routing_order_file", roles.guid_routing_order_file},
            {"--drain-file", drain_file},
            {"--jobs-file", workload.jobs},
            {"--traffic-file", workload.traffic}};
}

Steered steer(const Fabric& fabric, Request request, const OperatorFiles& files, Warnings& warnings) {
    std::vector<Part> drained;
    if (files.drain.contents) drained = parts_in(*files.drain.contents, fabric, warnings);
    request.roles = roles_in(fabric, files, warnings);
    if (!files.jobs.path.empty() || !files.traffic.path.empty())
        request.workload = workload_on(fabric, files.jobs.contents, files.traffic.contents, warnings);
    return {drained.empty() ? fabric : with_unhealthy(fabric, cables_of(fabric, drained)),
            std::move(request)};
}

Workload workload_on(const Fabric& fabric, const std::optional<JobList>& jobs,
                     const std::optional<FlowList>& flows, Warnings& warnings) {
    Workload workload;
    if (jobs) workload.jobs = find_jobs(fabric, *jobs, warnings);
    if (!flows) return workload;
    LineWarnings faults(flows->source, warnings);
    workload.flows = find_flows(fabric, *flows, [&](std::size_t line, const std::string& fault) {
        faults.add(line, fault + " (the line is left out)");
    });
    return workload;
}

FabricPlan without_parts(const Fabric& fabric, const std::vector<std::string>& names) {
    std::vector<NodeId> nodes;
    std::vector<Part> parts;
    for (const std::string& name : names) {
        for (const Part& part : find_parts(fabric, name)) {
            parts.push_back(part);
            if (!part.port) nodes.push_back(fabric.switches()[part.at].node);
        }
    }
    return without(fabric.plan(), nodes, cables_of(fabric, parts));
}

}  // namespace ibweave
