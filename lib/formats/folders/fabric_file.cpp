#include "formats/folders/fabric_file.h"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "base/counts.h"
#include "formats/folders/folder.h"
#include "formats/folders/ibdiagnet_folder.h"
#include "formats/folders/topology_file.h"
#include "formats/lists/node_name_map.h"
#include "formats/tables/table_formats.h"

namespace ibweave {
namespace {

// The tables that were written with the topology, if any were.
std::filesystem::path tables_saved_with(const std::filesystem::path& path) {
    if (is_folder(path)) {
        const std::vector<std::filesystem::path> files = survey_folder(path)[Content::Unicast];
        return files.empty() ? "" : files[0];
    }
    const std::filesystem::path tables = path.parent_path() / kLftsName;
    std::error_code ignored;
    return path.filename() == kSubnetListName && is_regular_file(tables, ignored) ? tables : "";
}

// Copies the labels and link states. Returns whether there were any.
bool complete_from(const FabricPlan& other, FabricPlan& plan) {
    std::map<Guid, const Node*> labelled;
    for (const Node& node : other.nodes) {
        if (!node.port_labels.empty()) labelled[node.guid] = &node;
    }
    std::set<std::pair<Guid, Port>> inactive;
    for (const Cable& cable : other.cables) {
        if (cable.active) continue;
        for (const CableEnd& end : {cable.a, cable.b}) inactive.emplace(other.nodes[end.node].guid, end.port);
    }
    for (Node& node : plan.nodes) {
        const auto found = labelled.find(node.guid);
        if (found != labelled.end())
            node.port_labels.insert(found->second->port_labels.begin(), found->second->port_labels.end());
    }
    for (Cable& cable : plan.cables) {
        for (const CableEnd& end : {cable.a, cable.b})
            cable.active = cable.active && !inactive.contains({plan.nodes[end.node].guid, end.port});
    }
    return !labelled.empty() || !inactive.empty();
}

// Not each of ibdiagnet's files has labels and link states. Gives the file that added some, if one did.
std::filesystem::path complete_from_siblings(TopologyFile& topology,
                                             const std::vector<std::filesystem::path>& files,
                                             Warnings& warnings) {
    const bool has_labels = std::any_of(topology.plan.nodes.begin(), topology.plan.nodes.end(),
                                        [](const Node& node) { return !node.port_labels.empty(); });
    const bool has_states = topology.format->tells_link_states;
    for (const std::string_view extension : {".net_dump", ".lst"}) {
        const std::filesystem::path file = std::filesystem::path(topology.path).replace_extension(extension);
        if (has_states && (has_labels || extension == ".lst")) break;
        if (std::find(std::find(files.begin(), files.end(), topology.path) + 1, files.end(), file) ==
            files.end())
            continue;
        try {
            Warnings own;
            const bool has_added = complete_from(read_topology(file, own).plan, topology.plan);
            if (!has_states) warnings.insert(warnings.end(), own.begin(), own.end());
            return has_added ? file : "";
        } catch (const Error&) {
            continue;  // a file that we can do without
        }
    }
    return "";
}

TopologyFile read_folder_topology(const std::filesystem::path& folder, Warnings& warnings, Notes* notes) {
    const std::vector<std::filesystem::path> files = topology_choices(folder);
    if (files.empty()) {
        throw Error("the folder {} holds no topology; add the output of ibnetdiscover, or name that file",
                    file_name(folder));
    }
    TopologyFile topology = read_first_topology(files, warnings);
    if (!is_ibdiagnet_file(topology.path)) return topology;
    const std::filesystem::path sibling = complete_from_siblings(topology, files, warnings);
    if (notes != nullptr) {
        notes->push_back(
            fmt::format("the topology is from {}{}", file_name(topology.path),
                        sibling.empty() ? "" : ", with details from " + file_name(sibling.filename())));
    }
    return topology;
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

// As a subnet manager would, an adapter keeps its LID if that is aligned and has room. Returns how many lose
// theirs.
std::size_t impose_lmc(FabricPlan& plan, unsigned lmc) {
    std::set<Lid> bases;
    for (const Node& node : plan.nodes) {
        for (const Address& address : node.addresses) bases.insert(address.lid);
    }
    std::size_t lost = 0;
    for (Node& node : plan.nodes) {
        for (Address& address : node.addresses) {
            if (node.kind == NodeKind::Switch || address.lid == kNoLid || address.lmc == lmc) continue;
            const auto next = bases.upper_bound(address.lid);
            const bool fits = raw(address.lid) % (1U << lmc) == 0 &&
                              (next == bases.end() || raw(*next) >= raw(address.lid) + (1U << lmc));
            address.lmc = lmc;
            if (!fits) address.lid = kNoLid;
            lost += !fits;
        }
    }
    return lost;
}

void give_lids(FabricPlan& plan, std::optional<unsigned> lmc, const std::string& name, Warnings& warnings) {
    std::size_t total = 0;
    for (const Node& node : plan.nodes) total += node.addresses.size();
    const std::size_t moved = lmc && *lmc <= kMaxLmc ? impose_lmc(plan, *lmc) : 0;
    const std::size_t missing = assign_missing_lids(plan, lmc.value_or(0)) - moved;
    if (missing > 0 && missing < total) {
        warnings.push_back(
            fmt::format("{}: {} of {} ports had no LID and were given a free one", name, missing, total));
    }
    if (moved > 0) {
        warnings.push_back(fmt::format("{}: LMC {} needs aligned ranges of LIDs, so {} new ones", name,
                                       lmc.value_or(0), counted(moved, "port gets", "ports get")));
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
        if (const auto found = names.find(node.guid); found != names.end())
            node.own_description = std::exchange(node.description, found->second);
    }
    return Fabric(std::move(plan));
}

}  // namespace

Fabric read_fabric(const std::filesystem::path& path, const ReadOptions& options, Warnings& warnings,
                   Notes* notes) {
    TopologyFile topology = is_folder(path) ? read_folder_topology(path, warnings, notes)
                                            : read_topology(path, warnings, options.labelled);
    if (!topology.format->tells_lmc) {
        if (const std::filesystem::path tables = tables_saved_with(path); !tables.empty())
            take_lmc_from_tables(topology.plan, tables);
    }
    const std::string name = file_name(topology.path);
    if (options.relies_on_vls && topology.vls != ToldVls::InUse) {
        warnings.push_back(fmt::format(
            "{}: {}; give the number in use with --vls", name,
            topology.vls == ToldVls::Supported
                ? "it tells the VLs that ports support (VLCap), and max_op_vls may leave fewer in use"
                : "it does not tell the links' VLs, so 8 are assumed, and many links have 4"));
    }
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
