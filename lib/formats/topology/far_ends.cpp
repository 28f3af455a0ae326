#include "formats/topology/far_ends.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "graph/disjoint_sets.h"

namespace ibweave {
namespace {

// Locally administered, so no vendor's.
constexpr std::uint64_t kMadeUpGuids = 0x02ff'ffff'0000'0000;

bool has_unicast_lid(const FarEnd& end) {
    return end.lid > 0 && end.lid <= kMaxUnicastLid;
}

std::string far_identity(std::string_view description, std::uint64_t lid) {
    return fmt::format("{} {}", lid <= kMaxUnicastLid ? lid : 0, trimmed(description));
}

// A managed switch calls its chips "MF0;NAME:MODEL/U1", and labels its ports from the chip's number on.
bool reads_like_a_switch(const FarEnd& end) {
    const std::string_view chip = std::string_view(end.description).substr(end.description.rfind('/') + 1);
    if (end.description.starts_with("MF0;")) return Scanner(chip).eat("u");
    Scanner port(end.port);
    const Number first = port.decimal();
    return first && (*first > kMostAdapterPorts || (port.eat("/") && port.seek("/")));
}

// As drivers and firmware describe one.
bool reads_like_an_adapter(std::string_view description) {
    constexpr std::string_view kSigns[]{"hca", "mlx", "connectx",        "bluefield",
                                        "qib", "ibp", "aggregation node"};
    return std::any_of(std::begin(kSigns), std::end(kSigns),
                       [&](std::string_view sign) { return Scanner(description).seek(sign); });
}

// "leaf-" for "leaf-12 rack 3".
std::string name_pattern(std::string_view description) {
    std::string word(Scanner(description).word());
    std::erase_if(word, [](char byte) { return byte >= '0' && byte <= '9'; });
    return word;
}

// Discovery reaches only switches that cables join.
bool switches_are_joined(const std::vector<FarEnd>& ends, const PlanBuilder& builder) {
    std::unordered_map<std::string, NodeId> switches;
    for (NodeId id{0}; id < builder.nodes().size(); ++id) {
        const Node& node = builder.nodes()[id];
        if (node.kind == NodeKind::Switch && !node.addresses.empty())
            switches.emplace(far_identity(node.description, raw(node.addresses[0].lid)), id);
    }
    DisjointSets<NodeId> parts(builder.nodes().size());
    for (const FarEnd& end : ends) {
        const auto far = switches.find(far_identity(end.description, end.lid));
        if (far != switches.end()) parts.join(end.near.node, far->second);
    }
    return std::ranges::all_of(switches, [&](const auto& each) {
        return parts.find(each.second) == parts.find(switches.begin()->second);
    });
}

}  // namespace

std::size_t add_adapters_at_far_ends(const std::vector<FarEnd>& ends, PlanBuilder& builder) {
    // A switch has one LID at all its ports, and an adapter one for each.
    std::unordered_map<std::string, unsigned> sightings;
    for (const FarEnd& end : ends) sightings[far_identity(end.description, end.lid)] += has_unicast_lid(end);
    for (const Node& node : builder.nodes()) {
        for (const Address& address : node.addresses)
            sightings[far_identity(node.description, raw(address.lid))] += 2;
    }
    std::unordered_multiset<std::string> switch_patterns;
    for (const Node& node : builder.nodes()) {
        if (node.kind == NodeKind::Switch) switch_patterns.insert(name_pattern(node.description));
    }
    // A file that is cut early sees each of the later switches only once.
    const bool looks_cut = switch_patterns.size() == 1 || !switches_are_joined(ends, builder);
    const auto may_be_a_switch = [&](const FarEnd& end) {
        return !reads_like_an_adapter(end.description) &&
               (looks_cut || switch_patterns.contains(name_pattern(end.description)));
    };
    const std::size_t described = builder.nodes().size();
    std::size_t added = 0;
    for (const FarEnd& end : ends) {
        if (builder.nodes()[end.near.node].kind != NodeKind::Switch) continue;
        if (end.guid && builder.find(Guid{*end.guid}) < described) continue;
        if (sightings[far_identity(end.description, end.lid)] > 1 || reads_like_a_switch(end) ||
            may_be_a_switch(end))
            continue;
        const Guid guid{end.guid.value_or(kMadeUpGuids + (has_unicast_lid(end) ? end.lid : 0x10000 + added))};
        const Port port = adapter_port_labelled(end.port);
        const NodeId id = builder.add_node(
            {.kind = NodeKind::Adapter, .guid = guid, .system_guid = guid, .description = end.description});
        Node& node = builder.node(id);
        node.port_count = std::max<unsigned>(node.port_count, raw(port));
        // Two ports with one GUID: that is the node's, and the ports' own are not told.
        const bool has_own_guid = node.addresses.empty();
        builder.add_address(id, port, has_own_guid ? guid : Guid{kMadeUpGuids + 0x10000 + added}, end.lid);
        builder.label({id, port}, end.port);
        builder.imply_far_end(end.near, {id, port});
        ++added;
    }
    return added;
}

Port adapter_port_labelled(std::string_view label) {
    const std::uint64_t number =
        Scanner(label.substr(label.rfind('/') + 1)).only(&Scanner::decimal).value_or(0);
    return static_cast<Port>(number > 0 && number <= kMaxPorts ? number : 1);
}

bool is_made_up(Guid guid) {
    return raw(guid) >> 32 == kMadeUpGuids >> 32;
}

}  // namespace ibweave
