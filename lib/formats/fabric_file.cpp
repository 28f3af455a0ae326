#include "formats/fabric_file.h"

#include <bit>

#include "formats/folder.h"
#include "formats/node_name_map.h"
#include "formats/table_formats.h"
#include "formats/topology_formats.h"

namespace ibweave {
namespace {

struct FabricSources {
    std::filesystem::path topology;
    std::filesystem::path tables{};  // written with it, if any were
};

FabricSources fabric_sources(const std::filesystem::path& path) {
    if (!is_folder(path)) {
        const std::filesystem::path tables = path.parent_path() / kLftsName;
        std::error_code ignored;
        const bool has_tables = path.filename() == kSubnetListName && is_regular_file(tables, ignored);
        return {path, has_tables ? tables : ""};
    }
    FolderContents contents = survey_folder(path);
    const auto& files = contents[Content::Topology];
    if (files.empty()) {
        throw Error("the folder {} holds no topology; add the output of ibnetdiscover, or name that file",
                    file_name(path));
    }
    if (files.size() > 1) {
        throw Error("both {} and {} hold a topology; name the one to read", file_name(files[0]),
                    file_name(files[1]));
    }
    return {files[0], contents[Content::Unicast].empty() ? "" : contents[Content::Unicast][0]};
}

void take_lmc_from_tables(FabricPlan& plan, const std::filesystem::path& tables) {
    std::map<Guid, std::vector<Lid>> lids = lids_in_first_table(tables);
    for (Node& node : plan.nodes) {
        for (Address& address : node.addresses) {
            const std::vector<Lid>& own = lids[address.guid];
            if (std::has_single_bit(own.size()) && own.size() <= 1U << kMaxLmc && own[0] == address.lid) {
                address.lmc = std::countr_zero(own.size());
            }
        }
    }
}

void give_lids(FabricPlan& plan, unsigned lmc, const std::string& name, Warnings& warnings) {
    std::size_t total = 0;
    for (const Node& node : plan.nodes) total += node.addresses.size();
    const std::size_t missing = assign_missing_lids(plan, lmc);
    if (missing > 0 && missing < total) {
        warnings.push_back(
            fmt::format("{}: {} of {} ports had no LID and were given a free one", name, missing, total));
    }
}

Fabric renamed(const Fabric& fabric, std::map<Guid, std::string> names) {
    FabricPlan plan = fabric.plan();
    for (const Endpoint& endpoint : fabric.endpoints()) {
        const Guid node_guid = plan.nodes[endpoint.node].guid;
        // Only its description tells a service from a host.
        if (endpoint.kind == EndpointKind::Service) names.erase(node_guid);
        // Some formats know an adapter by its port GUID alone, which is often the node's plus the port
        // number.
        const auto of_node = names.find(Guid{raw(endpoint.guid) - raw(endpoint.node_port)});
        if (endpoint.is_host() && node_guid == endpoint.guid && of_node != names.end() &&
            fabric.find_endpoint(of_node->first) == kNone) {
            names.emplace(node_guid, of_node->second);
        }
    }
    for (Node& node : plan.nodes) {
        if (const auto found = names.find(node.guid); found != names.end()) node.description = found->second;
    }
    return Fabric(std::move(plan));
}

}  // namespace

const TopologyFormat* topology_format_starting(std::string_view line) {
    for (const TopologyFormat& format : kTopologyFormats) {
        if (format.starts_at(line)) return &format;
    }
    return nullptr;
}

TopologyFile read_topology(const std::filesystem::path& file, Warnings& warnings) {
    LineReader lines(file, kTopologyLimits, warnings);
    bool holds_tables = false;
    while (lines.next()) {
        if (const TopologyFormat* format = topology_format_starting(lines.line())) {
            return {format->read(lines), format->states_lmc};
        }
        holds_tables = holds_tables || table_format_starting(lines.line()) != nullptr;
        lines.skip();
    }
    throw Error(
        "{} {}; give the output of ibnetdiscover or iblinkinfo, an opensm-subnet.lst or an ibsim description",
        lines.name(),
        holds_tables          ? "holds tables, not a topology"
        : lines.number() == 0 ? "is empty"
                              : "holds no topology in a known format");
}

Fabric read_fabric(const std::filesystem::path& path, const ReadOptions& options, Warnings& warnings) {
    const FabricSources sources = fabric_sources(path);
    TopologyFile topology = read_topology(sources.topology, warnings);
    if (!topology.states_lmc && !sources.tables.empty()) take_lmc_from_tables(topology.plan, sources.tables);
    const std::string name = file_name(sources.topology);
    Fabric fabric;
    try {
        give_lids(topology.plan, options.lmc, name, warnings);
        fabric = Fabric(std::move(topology.plan));
    } catch (const Error& error) {
        throw Error("{}: {}", name, error.what());
    }
    if (options.node_name_map.empty()) return fabric;
    return renamed(fabric, read_node_name_map(options.node_name_map, warnings));
}

}  // namespace ibweave
