#include "frontend/operator_files.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/lists/guid_list.h"

namespace ibweave {
namespace {

// A GUID names a port or, as a node GUID, all the ports of an adapter.
std::vector<EndpointId> read_endpoints(const Fabric& fabric, const char* option, const std::string& path,
                                       Warnings& warnings) {
    if (path.empty()) return {};
    std::vector<ListedGuid> listed;
    try {
        listed = read_guid_list(path, warnings, &fabric);
    } catch (const Error& error) {
        warnings.push_back(fmt::format("{} is ignored: {}", option, error.what()));
        return {};
    }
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
                fmt::format("{}:{}: {} is not in the fabric; remove the line if it is gone for good",
                            printable(path), entry.line, guid_text(entry.guid)));
        } else {
            for (auto at = first; at != end; ++at) endpoints.push_back(at->second);
        }
    }
    if (endpoints.empty()) {
        warnings.push_back(
            fmt::format("{} is ignored: {} names nothing in the fabric; list one GUID to a line", option,
                        printable(path)));
    }
    return endpoints;
}

}  // namespace

Roles read_roles(const Fabric& fabric, const RoleFiles& files, Warnings& warnings) {
    Roles roles;
    // As in OpenSM's updn, an adapter stands for its switch.
    for (const EndpointId id : read_endpoints(fabric, "root_guid_file", files.root_guid_file, warnings)) {
        const SwitchId at = fabric.endpoints()[id].at;
        if (std::find(roles.roots.begin(), roles.roots.end(), at) == roles.roots.end())
            roles.roots.push_back(at);
    }
    roles.compute = read_endpoints(fabric, "cn_guid_file", files.cn_guid_file, warnings);
    roles.io = read_endpoints(fabric, "io_guid_file", files.io_guid_file, warnings);
    roles.routed_first =
        read_endpoints(fabric, "guid_routing_order_file", files.guid_routing_order_file, warnings);
    return roles;
}

std::vector<CableId> cables_of(const Fabric& fabric, const Part& part) {
    std::vector<CableId> cables;
    for (const Channel& channel : fabric.ports(part.at)) {
        if (part.has_cable_at(channel)) cables.push_back(channel.cable);
    }
    return cables;
}

std::vector<CableId> cables_of(const Fabric& fabric, const std::vector<Part>& parts) {
    std::vector<CableId> cables;
    for (const Part& part : parts) std::ranges::copy(cables_of(fabric, part), std::back_inserter(cables));
    return cables;
}

std::vector<Part> read_drained_parts(const Fabric& fabric, const std::string& drain_file,
                                     Warnings& warnings) {
    try {
        if (!drain_file.empty()) return read_part_list(drain_file, fabric, warnings);
    } catch (const Error& error) {
        warnings.push_back(fmt::format("nothing is drained: {}", error.what()));
    }
    return {};
}

Fabric with_drained(const Fabric& fabric, const std::string& drain_file, Warnings& warnings) {
    return with_unhealthy(fabric, cables_of(fabric, read_drained_parts(fabric, drain_file, warnings)));
}

FabricPlan without_parts(const Fabric& fabric, const std::vector<std::string>& names) {
    std::vector<NodeId> nodes;
    std::vector<Part> parts;
    for (const std::string& name : names) {
        const Part& part = parts.emplace_back(find_part(fabric, name));
        if (!part.port) nodes.push_back(fabric.switches()[part.at].node);
    }
    return without(fabric.plan(), nodes, cables_of(fabric, parts));
}

}  // namespace ibweave
