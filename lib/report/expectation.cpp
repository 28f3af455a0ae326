#include "report/expectation.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "fabric/error.h"
#include "fabric/names.h"
#include "report/arrangement.h"

namespace ibweave::report {
namespace {

// What identifies a node; empty if nothing of that kind does.
using Identity = std::string (*)(const Node&);

std::string guid_and_description(const Node& node) {
    return guid_text(node.guid) + node.description;
}

std::string given_name(const Node& node) {
    std::string name = is_nameless(node.description) ? "" : without_model(node.description);
    for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
    return name;
}

// A plan has "gpu01" where the adapter says "gpu01 mlx5_0".
std::string server_name(const Node& node) {
    const std::string name = node.kind == NodeKind::Switch ? "" : given_name(node);
    return name.substr(0, name.find_first_of(" ."));
}

std::string guid_alone(const Node& node) {
    return guid_text(node.guid);
}

// The surest first. A GUID alone is last, as one that a plan made up may be another node's.
constexpr std::array<Identity, 4> kIdentities{guid_and_description, given_name, server_name, guid_alone};

// kNone where several nodes share an identity.
std::map<std::pair<bool, std::string>, NodeId> nodes_by(Identity identity, const FabricPlan& plan) {
    std::map<std::pair<bool, std::string>, NodeId> nodes;
    for (NodeId id{0}; id < plan.nodes.size(); ++id) {
        const std::string key = identity(plan.nodes[id]);
        if (key.empty()) continue;
        const auto [entry, is_new] = nodes.try_emplace({plan.nodes[id].kind == NodeKind::Switch, key}, id);
        if (!is_new) entry->second = kNone;
    }
    return nodes;
}

ListBy<NodeId, NodeId> match_nodes(const FabricPlan& expected, const FabricPlan& present) {
    ListBy<NodeId, NodeId> matches(expected.nodes.size(), kNone);
    std::set<NodeId> taken;
    for (const Identity identity : kIdentities) {
        const auto candidates = nodes_by(identity, present);
        for (const auto& [key, id] : nodes_by(identity, expected)) {
            const auto found = candidates.find(key);
            if (id == kNone || matches[id] != kNone || found == candidates.end()) continue;
            if (found->second != kNone && taken.insert(found->second).second) matches[id] = found->second;
        }
    }
    return matches;
}

// A plan seldom lists a switch's aggregation node, and nobody can plug one in.
std::set<NodeId> service_nodes(const Fabric& fabric) {
    std::set<NodeId> nodes;
    for (const Endpoint& endpoint : fabric.endpoints()) {
        if (endpoint.kind == EndpointKind::Service) nodes.insert(endpoint.node);
    }
    return nodes;
}

void sort_by_name(const FabricPlan& plan, std::vector<NodeId>& nodes) {
    std::ranges::stable_sort(nodes, in_name_order, [&](NodeId id) { return plan.nodes[id].description; });
}

void compare_nodes(const Fabric& expected, const Fabric& fabric, Expectation& found) {
    const std::set<NodeId> expected_services = service_nodes(expected);
    std::set<NodeId> known = service_nodes(fabric);
    for (NodeId id{0}; id < found.present.size(); ++id) {
        if (found.present[id] != kNone) {
            known.insert(found.present[id]);
        } else if (!expected_services.contains(id)) {
            (switch_of(expected, id) != kNone ? found.absent_switches : found.absent_hosts).push_back(id);
        }
    }
    for (NodeId id{0}; id < fabric.plan().nodes.size(); ++id) {
        if (!known.contains(id)) found.extra_nodes.push_back(id);
    }
    sort_by_name(found.plan, found.absent_switches);
    sort_by_name(found.plan, found.absent_hosts);
    sort_by_name(fabric.plan(), found.extra_nodes);
}

// The cables between two nodes, each by its two ports.
using Bundle = std::map<std::pair<Port, Port>, CableId>;
struct Bundles {
    Bundle expected, present;
};

void compare_bundles(Bundles& bundles, const FabricPlan& present, Expectation& found) {
    const auto compare_rates = [&](CableId was, CableId is) {
        const LinkRate wanted = found.plan.cables[was].rate, rate = present.cables[is].rate;
        if (wanted.is_known() && rate.is_known() && rate.gbps() < wanted.gbps())
            found.slowed_cables.emplace_back(was, is);
    };
    std::vector<CableId> unmatched;
    for (const auto& [ports, id] : bundles.expected) {
        if (const auto same = bundles.present.extract(ports)) {
            compare_rates(id, same.mapped());
        } else {
            unmatched.push_back(id);
        }
    }
    for (const CableId id : unmatched) {
        if (bundles.present.empty()) {
            found.absent_cables.push_back(id);
            continue;
        }
        const CableId other = bundles.present.extract(bundles.present.begin()).mapped();
        found.moved_cables.emplace_back(id, other);
        compare_rates(id, other);
    }
    for (const auto& [ports, id] : bundles.present) found.extra_cables.push_back(id);
}

void compare_cables(const FabricPlan& present, Expectation& found) {
    std::map<std::pair<NodeId, NodeId>, Bundles> by_nodes;
    const auto add = [&](Bundle Bundles::*side, CableId id, CableEnd a, CableEnd b) {
        if (std::pair(b.node, b.port) < std::pair(a.node, a.port)) std::swap(a, b);
        (by_nodes[{a.node, b.node}].*side)[{a.port, b.port}] = id;
    };
    std::set<NodeId> absent(found.absent_switches.begin(), found.absent_switches.end());
    absent.insert(found.absent_hosts.begin(), found.absent_hosts.end());
    for (CableId id{0}; id < found.plan.cables.size(); ++id) {
        const Cable& cable = found.plan.cables[id];
        const NodeId a = found.present[cable.a.node], b = found.present[cable.b.node];
        if (a != kNone && b != kNone) add(&Bundles::expected, id, {a, cable.a.port}, {b, cable.b.port});
        if (absent.contains(cable.a.node) || absent.contains(cable.b.node))
            found.cables_of_absent_nodes.push_back(id);
    }
    const std::set<NodeId> matched(found.present.begin(), found.present.end());
    for (CableId id{0}; id < present.cables.size(); ++id) {
        const Cable& cable = present.cables[id];
        if (matched.contains(cable.a.node) && matched.contains(cable.b.node))
            add(&Bundles::present, id, cable.a, cable.b);
    }
    for (auto& [nodes, bundles] : by_nodes) compare_bundles(bundles, present, found);
    for (std::vector<CableId>* cables : {&found.absent_cables, &found.cables_of_absent_nodes}) {
        std::ranges::stable_sort(*cables, in_name_order, [&](CableId id) {
            return found.plan.nodes[switch_first(found.plan, id).first.node].description;
        });
    }
}

}  // namespace

Expectation compare_with_expected(std::string source, const Fabric& expected, const Fabric& fabric) {
    Expectation found;
    found.source = std::move(source);
    found.plan = expected.plan();
    found.present = match_nodes(expected.plan(), fabric.plan());
    if (std::ranges::all_of(found.present, [](NodeId id) { return id == kNone; })) {
        throw Error(
            "{} shares no GUID and no description with the fabric; give a capture or plan of this fabric, or "
            "name the nodes alike with --node-name-map",
            found.source);
    }
    compare_nodes(expected, fabric, found);
    compare_cables(fabric.plan(), found);
    return found;
}

}  // namespace ibweave::report
