// Slurm wants a tree in which a switch lists either nodes or switches. So each switch that has hosts gets a
// line, and above them one line stands for all the switches that join a pod, a group or the whole fabric.
#include "report/export/slurm.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "fabric/names.h"
#include "graph/search.h"
#include "report/arrangement.h"
#include "report/export/host_list.h"
#include "report/export/server_names.h"
#include "report/layout/layout.h"
#include "report/markup.h"

namespace ibweave::report {
namespace {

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

// By switch. Those without a name are noted in the result.
std::vector<std::vector<std::string>> servers_by_switch(const Fabric& fabric, SlurmTopology& result) {
    std::vector<std::vector<std::string>> servers(fabric.switches().size());
    for (const EndpointId id : fabric.hosts()) {
        const Node& node = fabric.endpoint_node(id);
        if (node.kind == NodeKind::Router) continue;
        if (const std::optional<std::string> name = host_name(node.description)) {
            servers[fabric.endpoints()[id].at].push_back(*name);
        } else {
            result.nameless.push_back(id);
            append(result.text, "# Left out, as it has no host name: {}\n", endpoint_name(fabric, id));
        }
    }
    return servers;
}

// Each server goes with the leaves that most of its own are in a block with, so that one crossed or missing
// cable moves no server.
std::vector<std::vector<std::string>> blocks_of(const std::vector<std::vector<std::string>>& servers_at) {
    std::map<std::string, std::set<std::size_t>> leaves_of;
    for (std::size_t at = 0; at < servers_at.size(); ++at) {
        for (const std::string& server : servers_at[at]) leaves_of[server].insert(at);
    }
    std::map<std::set<std::size_t>, std::vector<std::string>> alike;
    for (const auto& [server, leaves] : leaves_of) alike[leaves].push_back(server);
    std::vector<std::pair<std::set<std::size_t>, std::vector<std::string>>> kinds(alike.begin(), alike.end());
    std::ranges::stable_sort(kinds, std::greater(), [](const auto& kind) { return kind.second.size(); });
    std::vector<std::vector<std::string>> blocks;
    std::map<std::size_t, std::size_t> block_of_leaf;
    for (const auto& [leaves, servers] : kinds) {
        std::map<std::size_t, std::size_t> votes;
        std::size_t block = blocks.size();
        for (const std::size_t leaf : leaves) {
            if (const auto known = block_of_leaf.find(leaf);
                known != block_of_leaf.end() && 2 * ++votes[known->second] > leaves.size())
                block = known->second;
        }
        blocks.resize(std::max(blocks.size(), block + 1));
        blocks[block].insert(blocks[block].end(), servers.begin(), servers.end());
        for (const std::size_t leaf : leaves) block_of_leaf.try_emplace(leaf, block);
    }
    for (std::vector<std::string>& block : blocks) std::ranges::sort(block, in_name_order);
    std::ranges::sort(blocks, in_name_order,
                      [](const std::vector<std::string>& block) { return block.front(); });
    return blocks;
}

}  // namespace

SlurmTopology slurm_blocks(const Fabric& fabric) {
    SlurmTopology result{"# topology.conf for TopologyPlugin=topology/block, from ibweave\n", {}};
    const std::vector<std::vector<std::string>> blocks = blocks_of(servers_by_switch(fabric, result));
    for (std::size_t number = 0; number < blocks.size(); ++number)
        append(result.text, "BlockName=block{} Nodes={}\n", number + 1, host_list(blocks[number]));
    // Slurm wants no block to be smaller.
    if (!blocks.empty())
        append(result.text, "BlockSizes={}\n",
               std::ranges::min(blocks, {}, &std::vector<std::string>::size).size());
    return result;
}

SlurmTopology slurm_topology(const Fabric& fabric, const Shape& shape) {
    SlurmTopology result;
    append(result.text, "# topology.conf for TopologyPlugin=topology/tree, from ibweave: {}\n",
           printable(shape.summary));
    const std::vector<std::vector<std::string>> hosts = servers_by_switch(fabric, result);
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
