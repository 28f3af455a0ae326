#include "fabric/rails.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "fabric/names.h"

namespace ibweave {
namespace {

// The first word, and the rest.
std::pair<std::string, std::string> parted_at_blank(std::string_view text) {
    constexpr const char* kBlanks = " \t";
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
    const std::size_t end = std::min(text.find_first_of(kBlanks), text.size());
    return {std::string(text.substr(0, end)),
            std::string(text.substr(std::min(text.find_first_not_of(kBlanks, end), text.size())))};
}

// "gpu-r" of "GPU07-r2", which the servers of one kind tend to share.
std::string without_digits(const std::string& name) {
    std::string letters;
    for (const unsigned char letter : name) {
        if (std::isdigit(letter) == 0) letters += static_cast<char>(std::tolower(letter));
    }
    return letters;
}

std::vector<InferredServer> servers_as_found(const Fabric& fabric) {
    std::map<std::string, std::vector<std::pair<Device, EndpointId>>> by_name;
    for (const EndpointId id : fabric.hosts()) {
        const std::string& description = fabric.endpoint_node(id).description;
        const std::string name = parted_at_blank(description).first;
        if (fabric.endpoints()[id].lid_count > 0 && !is_nameless(description) &&
            !name.starts_with("localhost"))
            by_name[name].emplace_back(device_of(fabric, id), id);
    }
    std::vector<InferredServer> servers;
    for (auto& [name, ports] : by_name) {
        std::sort(ports.begin(), ports.end(),
                  [](const auto& a, const auto& b) { return in_device_order(a.first, b.first); });
        InferredServer server{name};
        for (const auto& [device, id] : ports) {
            server.devices.push_back(device);
            server.adapters.push_back(id);
        }
        // A device that is there twice shows that several servers have the name.
        if (std::ranges::adjacent_find(server.devices) == server.devices.end())
            servers.push_back(std::move(server));
    }
    std::ranges::sort(servers, in_name_order, &InferredServer::name);
    return servers;
}

// The servers that have the same devices.
struct Build {
    std::size_t count = 0;
    std::set<std::string> name_patterns;
};
using Builds = std::map<std::vector<Device>, Build>;

// A server with few adapters is more likely built for another job, unless it is a rare one among namesakes.
bool is_short_of(const InferredServer& server, std::size_t alike, const Builds::value_type& other) {
    constexpr std::size_t kRareBelowOneIn = 3;
    const auto& [devices, build] = other;
    if (devices.size() <= server.devices.size() || build.count < 2 ||
        !std::includes(devices.begin(), devices.end(), server.devices.begin(), server.devices.end(),
                       in_device_order))
        return false;
    if (2 * server.devices.size() > devices.size()) return alike <= build.count;
    return kRareBelowOneIn * alike <= build.count &&
           build.name_patterns.contains(without_digits(server.name));
}

void leave_gaps_for(const std::vector<Device>& devices, InferredServer& server) {
    for (std::size_t rail = 0; rail < devices.size(); ++rail) {
        if (std::ranges::count(server.devices, devices[rail]) == 0)
            server.adapters.insert(server.adapters.begin() + static_cast<long>(rail), kNone);
    }
    server.devices = devices;
}

// Storage and management servers have other counts, and other habits.
std::size_t usual_rail_count(const std::vector<InferredServer>& servers) {
    std::map<std::size_t, std::size_t> adapters;
    for (const InferredServer& server : servers) {
        if (server.adapters.size() > 1) adapters[server.adapters.size()] += server.adapters.size();
    }
    const auto most = std::ranges::max_element(adapters, {}, [](const auto& each) { return each.second; });
    return most == adapters.end() ? 0 : most->first;
}

// The rail of three quarters or more of a leaf's adapters, and of three at least.
std::optional<std::size_t> rail_of_leaf(const std::vector<unsigned>& by_rail) {
    unsigned all = 0;
    for (const unsigned count : by_rail) all += count;
    const auto most = std::ranges::max_element(by_rail);
    if (*most < 3 || 4 * *most < 3 * all) return std::nullopt;
    return most - by_rail.begin();
}

}  // namespace

Device device_of(const Fabric& fabric, EndpointId host) {
    const Node& node = fabric.endpoint_node(host);
    const std::string device = parted_at_blank(node.description).second;
    return {device.empty() ? parted_at_blank(node.own_description).second : device,
            fabric.endpoints()[host].node_port};
}

bool in_device_order(const Device& a, const Device& b) {
    return a.first != b.first ? in_name_order(a.first, b.first) : a.second < b.second;
}

bool InferredServer::lacks_a_rail() const {
    return std::ranges::count(adapters, EndpointId(kNone)) > 0;
}

std::vector<InferredServer> infer_servers(const Fabric& fabric) {
    std::vector<InferredServer> servers = servers_as_found(fabric);
    Builds builds;
    for (const InferredServer& server : servers) {
        Build& build = builds[server.devices];
        ++build.count;
        build.name_patterns.insert(without_digits(server.name));
    }
    // Descriptions that all differ would make this quadratic.
    std::vector<const Builds::value_type*> shared;
    for (const auto& each : builds) {
        if (each.first.size() > 1 && each.second.count > 1) shared.push_back(&each);
    }
    std::ranges::stable_sort(shared, std::greater(), [](const auto* each) { return each->second.count; });
    for (InferredServer& server : servers) {
        const std::size_t alike = builds[server.devices].count;
        const auto fuller = std::ranges::find_if(
            shared, [&](const auto* other) { return is_short_of(server, alike, *other); });
        if (fuller != shared.end()) leave_gaps_for((*fuller)->first, server);
    }
    return servers;
}

std::vector<CrossedRail> find_crossed_rails(const Fabric& fabric,
                                            const std::vector<InferredServer>& servers) {
    const std::size_t rails = usual_rail_count(servers);
    // The drivers of a server that lacks an adapter may have renumbered the others.
    const auto for_each_adapter = [&](const auto& visit) {
        for (const InferredServer& server : servers) {
            if (server.adapters.size() != rails || server.lacks_a_rail()) continue;
            for (std::size_t rail = 0; rail < rails; ++rail)
                visit(server, rail, fabric.endpoints()[server.adapters[rail]].at);
        }
    };
    std::map<SwitchId, std::vector<unsigned>> counts;
    for_each_adapter([&](const InferredServer&, std::size_t rail, SwitchId leaf) {
        ++counts.try_emplace(leaf, rails).first->second[rail];
    });
    std::map<SwitchId, std::size_t> leaf_rails;
    std::set<std::size_t> with_own_leaves;
    for (const auto& [leaf, by_rail] : counts) {
        if (const auto rail = rail_of_leaf(by_rail)) with_own_leaves.insert(leaf_rails[leaf] = *rail);
    }
    std::vector<CrossedRail> crossed;
    for_each_adapter([&](const InferredServer& server, std::size_t rail, SwitchId leaf) {
        const auto usual = leaf_rails.find(leaf);
        if (usual != leaf_rails.end() && usual->second != rail && with_own_leaves.contains(rail))
            crossed.push_back({server.adapters[rail], server.devices[usual->second]});
    });
    return crossed;
}

}  // namespace ibweave
