// Slurm wants a tree in which a switch lists either nodes or switches. So each switch that has hosts gets a
// line, and above them one line stands for all the switches that join a pod, a group or the whole fabric.
#include "report/export/slurm.h"

#include <strings.h>

#include <algorithm>
#include <map>
#include <optional>

#include "fabric/names.h"
#include "graph/search.h"
#include "report/arrangement.h"
#include "report/export/host_list.h"
#include "report/layout/layout.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kLongestSlurmName = 63;

bool is_slurm_letter(char letter) {
    return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z') || letter == '-' || letter == '_';
}

// An adapter that its host has not named describes itself, as in "MT4123 ConnectX6 Mellanox Technologies".
bool is_factory_word(const std::string& word) {
    for (const char* known :
         {"localhost", "Mellanox", "NVIDIA", "QLogic", "Intel", "Voltaire", "ConnectX", "HCA-1"}) {
        if (strcasecmp(word.c_str(), known) == 0) return true;
    }
    return word.size() >= 6 && word.starts_with("MT") &&
           word.find_first_not_of(kDigits, 2) == std::string::npos;
}

// Hosts describe their adapters as "HOSTNAME DEVICE". Slurm goes by the name without its domain.
std::optional<std::string> host_name(const std::string& description) {
    const std::size_t start = std::min(description.find_first_not_of(' '), description.size());
    std::string word = description.substr(start, description.find_first_of(" .", start) - start);
    if (word.empty() || word.size() > kLongestSlurmName || word.front() == '-' || is_factory_word(word) ||
        !std::all_of(word.begin(), word.end(), is_slurm_letter)) {
        return std::nullopt;
    }
    return word;
}

std::string tidy_switch_name(std::string_view description) {
    std::string name;
    for (const char letter : without_model(description).substr(0, kLongestSlurmName)) {
        if (is_slurm_letter(letter) && letter != '-') {
            name += letter;
        } else if (!name.empty() && name.back() != '-') {
            name += '-';
        }
    }
    if (name.ends_with('-')) name.pop_back();
    return name;
}

// A GUID stands in for a description that does not tell a switch from the others, or from a joining line.
std::vector<std::string> slurm_switch_names(const Fabric& fabric) {
    std::vector<std::string> names;
    std::map<std::string, unsigned> uses;
    for (SwitchId id{0}; id < fabric.switches().size(); ++id) {
        ++uses[names.emplace_back(tidy_switch_name(fabric.switch_node(id).description))];
    }
    for (SwitchId id{0}; id < names.size(); ++id) {
        const std::string& name = names[id];
        if (name.empty() || uses[name] > 1 || name.starts_with("tier") || name.starts_with("guid-")) {
            names[id] = fmt::format("guid-{:016x}", raw(fabric.switches()[id].guid));
        }
    }
    return names;
}

// Where no topology is recognised, distance from the hosts still tells the islands apart.
Shape levelled_from_hosts(const Fabric& fabric, Shape shape) {
    std::vector<SwitchId> with_hosts;
    for (const EndpointId host : fabric.hosts()) with_hosts.push_back(fabric.endpoints()[host].at);
    shape.level = hops_from(SwitchGraph::cabled(fabric), with_hosts);
    std::replace(shape.level.begin(), shape.level.end(), unsigned{kNone}, 0U);
    return shape;
}

// Ever coarser partitions of the switches, each by switch; kNone is in no part yet.
std::vector<std::vector<unsigned>> tiers_of(const Fabric& fabric, const Shape& shape) {
    std::vector<std::vector<unsigned>> tiers;
    if (shape.kind == ShapeKind::FatTree || !has_structure(shape)) {
        const Shape tree = has_structure(shape) ? shape : levelled_from_hosts(fabric, shape);
        for (unsigned level = 1; level < top_level(tree); ++level) {
            tiers.push_back(pieces_within(fabric, tree, 0, level));
        }
    }
    // A group holds the switches of one coordinate; a line, plane and so on those that share the later ones.
    const bool grouped = shape.kind == ShapeKind::Dragonfly || shape.kind == ShapeKind::Megafly;
    std::size_t dimensions = 0;
    for (const std::vector<int>& at : shape.coordinates) dimensions = std::max(dimensions, at.size());
    for (std::size_t first = grouped ? 0 : 1; first < dimensions; ++first) {
        std::map<std::pair<unsigned, std::vector<int>>, unsigned> parts;
        std::vector<unsigned>& tier = tiers.emplace_back(fabric.switches().size(), kNone);
        for (SwitchId id{0}; id < tier.size(); ++id) {
            const std::vector<int>& at = shape.coordinates[id];
            if (at.size() != dimensions) continue;
            const std::pair key{fabric.switches()[id].component, std::vector(at.begin() + first, at.end())};
            tier[id] = parts.try_emplace(key, parts.size()).first->second;
        }
    }
    tiers.push_back(pieces_within(fabric, shape, 0, top_level(shape)));
    return tiers;
}

struct SlurmLine {
    std::string name;
    SwitchId member = kNone;
};

// Writes a line for each part that holds several of `lines`, and returns the lines that are left on top.
std::vector<SlurmLine> join_lines(const std::vector<SlurmLine>& lines, const std::vector<unsigned>& part,
                                  std::size_t tier, std::string& text) {
    std::map<unsigned, std::vector<SlurmLine>> by_part;
    for (const SlurmLine& line : lines) by_part[part[line.member]].push_back(line);
    std::vector<SlurmLine> on_top;
    unsigned written = 0;
    for (const auto& [number, below] : by_part) {
        if (number == kNone || below.size() == 1) {
            on_top.insert(on_top.end(), below.begin(), below.end());
            continue;
        }
        std::vector<std::string> names;
        for (const SlurmLine& line : below) names.push_back(line.name);
        on_top.push_back({fmt::format("tier{}-{}", tier, ++written), below.front().member});
        append(text, "SwitchName={} Switches={}\n", on_top.back().name, host_list(names));
    }
    return on_top;
}

}  // namespace

SlurmTopology slurm_topology(const Fabric& fabric, const Shape& shape) {
    SlurmTopology result;
    append(result.text, "# topology.conf for TopologyPlugin=topology/tree, from ibweave: {}\n",
           printable(shape.summary));
    std::vector<std::vector<std::string>> hosts(fabric.switches().size());
    for (const EndpointId id : fabric.hosts()) {
        const Node& node = fabric.endpoint_node(id);
        if (node.kind == NodeKind::Router) continue;
        if (const std::optional<std::string> name = host_name(node.description)) {
            hosts[fabric.endpoints()[id].at].push_back(*name);
        } else {
            result.nameless.push_back(id);
            append(result.text, "# Left out, as it has no host name: {}\n", endpoint_name(fabric, id));
        }
    }
    const std::vector<std::string> names = slurm_switch_names(fabric);
    std::vector<SlurmLine> lines;
    for (const SwitchId id : switches_by_name(fabric)) {
        if (hosts[id].empty()) continue;
        lines.push_back({names[id], id});
        append(result.text, "SwitchName={} Nodes={}\n", names[id], host_list(hosts[id]));
    }
    std::size_t tier = 0;
    for (const std::vector<unsigned>& part : tiers_of(fabric, shape))
        lines = join_lines(lines, part, ++tier, result.text);
    return result;
}

}  // namespace ibweave::report
