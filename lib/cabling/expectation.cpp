#include "cabling/expectation.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "base/error.h"
#include "cabling/parts.h"
#include "fabric/listed_guids.h"
#include "fabric/names.h"

namespace ibweave::cabling {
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
std::map<std::pair<bool, std::string>, NodeId> nodes_by(Identity identity, const FabricPlan& plan,
                                                        bool by_kind) {
    std::map<std::pair<bool, std::string>, NodeId> nodes;
    for (NodeId id{0}; id < plan.nodes.size(); ++id) {
        const std::string key = identity(plan.nodes[id]);
        if (key.empty()) continue;
        const auto [entry, is_new] =
            nodes.try_emplace({by_kind && plan.nodes[id].kind == NodeKind::Switch, key}, id);
        if (!is_new) entry->second = kNone;
    }
    return nodes;
}

ListBy<NodeId, NodeId> match_nodes(const FabricPlan& expected, const FabricPlan& present) {
    ListBy<NodeId, NodeId> matches(expected.nodes.size(), kNone);
    std::set<NodeId> taken;
    // A list of cables need not say which nodes are switches.
    const bool by_kind =
        std::ranges::none_of(expected.nodes, [](const Node& node) { return is_from_list(node.system_guid); });
    for (const Identity identity : kIdentities) {
        const auto candidates = nodes_by(identity, present, by_kind);
        for (const auto& [key, id] : nodes_by(identity, expected, by_kind)) {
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

// The extra nodes that have no name, or one that fits an absent node but is shared with others.
std::size_t count_unnamed(const FabricPlan& present, const Expectation& found) {
    if (found.absent_switches.empty() && found.absent_hosts.empty()) return 0;
    std::set<std::string> absent;
    for (const auto* nodes : {&found.absent_switches, &found.absent_hosts}) {
        for (const NodeId id : *nodes) absent.insert(given_name(found.plan.nodes[id]));
    }
    return std::ranges::count_if(found.extra_nodes, [&](NodeId id) {
        const Node& node = present.nodes[id];
        return is_nameless(node.description) || absent.contains(given_name(node)) ||
               (node.kind != NodeKind::Switch && absent.contains(server_name(node)));
    });
}

// "hub" of "MF0;hub:MCS8500/L07/U1", and nothing for a switch that is no chip of a chassis.
std::string chassis_of(const Node& node) {
    const std::string name = node.description.starts_with("MF0;") ? without_model(node.description) : "";
    return name.find('/') == std::string::npos ? "" : name.substr(0, name.find('/'));
}

// The member of `omits` that is about such a cable.
bool& omission_of(const FabricPlan& plan, const Cable& cable, Expectation::Omissions& omits) {
    const Node &a = plan.nodes[cable.a.node], &b = plan.nodes[cable.b.node];
    if (a.kind != NodeKind::Switch || b.kind != NodeKind::Switch) return omits.to_hosts;
    return !chassis_of(a).empty() && chassis_of(a) == chassis_of(b) ? omits.inside_chassis
                                                                    : omits.between_switches;
}

// Sites keep the cables to hosts in a file of their own, and nobody lays those inside a chassis. By present
// cable.
std::vector<bool> omitted_cables(const Fabric& fabric, Expectation& found) {
    std::vector<bool> is_omitted(fabric.plan().cables.size());
    if (std::ranges::none_of(found.plan.nodes, is_from_list, &Node::system_guid)) return is_omitted;
    FabricPlan matched = found.plan;
    for (NodeId id{0}; id < matched.nodes.size(); ++id) {
        if (found.present[id] != kNone) matched.nodes[id] = fabric.plan().nodes[found.present[id]];
    }
    Expectation::Omissions lacked{true, true, true};
    for (const Cable& cable : matched.cables) omission_of(matched, cable, lacked) = false;
    for (CableId id{0}; id < is_omitted.size(); ++id) {
        is_omitted[id] = omission_of(fabric.plan(), fabric.plan().cables[id], lacked);
        omission_of(fabric.plan(), fabric.plan().cables[id], found.omits) = is_omitted[id];
    }
    return is_omitted;
}

// Those that the plan would not name, as it omits all their cables but those to a switch's own service.
std::set<NodeId> omitted_nodes(const Fabric& fabric, const std::vector<bool>& is_omitted) {
    const std::set<NodeId> services = service_nodes(fabric);
    std::set<NodeId> with_omitted = services, with_others;
    for (CableId id{0}; id < is_omitted.size(); ++id) {
        const Cable& cable = fabric.plan().cables[id];
        if (!services.contains(cable.a.node) && !services.contains(cable.b.node))
            (is_omitted[id] ? with_omitted : with_others).insert({cable.a.node, cable.b.node});
    }
    std::erase_if(with_omitted, [&](NodeId id) { return with_others.contains(id); });
    return with_omitted;
}

void compare_nodes(const Fabric& expected, const Fabric& fabric, std::set<NodeId> known, Expectation& found) {
    const std::set<NodeId> expected_services = service_nodes(expected);
    for (NodeId id{0}; id < found.present.size(); ++id) {
        if (found.present[id] != kNone) {
            known.insert(found.present[id]);
            Node& node = found.plan.nodes[id];
            if (is_from_list(node.system_guid)) node = fabric.plan().nodes[found.present[id]];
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
    found.unnamed_count = count_unnamed(fabric.plan(), found);
}

// Expected, but in the fabric's indices.
Cable in_present_indices(const Expectation& found, CableId id) {
    Cable cable = found.plan.cables[id];
    for (CableEnd* end : {&cable.a, &cable.b}) end->node = found.present[end->node];
    return cable;
}

void sort_by_name(const FabricPlan& plan, std::vector<CableId>& cables) {
    std::ranges::stable_sort(cables, in_name_order, [&](CableId id) {
        return plan.nodes[switch_first(plan, id).first.node].description;
    });
}

std::vector<CableId> cables_at(const FabricPlan& plan, const std::set<NodeId>& nodes) {
    std::vector<CableId> cables;
    for (CableId id{0}; id < plan.cables.size(); ++id) {
        if (nodes.contains(plan.cables[id].a.node) || nodes.contains(plan.cables[id].b.node))
            cables.push_back(id);
    }
    sort_by_name(plan, cables);
    return cables;
}

void compare_cables(const FabricPlan& present, const std::vector<bool>& is_omitted, Expectation& found) {
    std::set<NodeId> absent(found.absent_switches.begin(), found.absent_switches.end());
    absent.insert(found.absent_hosts.begin(), found.absent_hosts.end());
    found.cables_of_absent_nodes = cables_at(found.plan, absent);
    found.cables_of_extra_nodes = cables_at(present, {found.extra_nodes.begin(), found.extra_nodes.end()});

    std::vector<NumberedCable> wanted, laid;
    for (CableId id{0}; id < found.plan.cables.size(); ++id) {
        Cable cable = in_present_indices(found, id);
        if (switch_first(found.plan, id).first != found.plan.cables[id].a) std::swap(cable.a, cable.b);
        if (cable.a.node != kNone && cable.b.node != kNone) wanted.push_back({id, cable});
    }
    const std::set<NodeId> matched(found.present.begin(), found.present.end());
    for (CableId id{0}; id < present.cables.size(); ++id) {
        const Cable& cable = present.cables[id];
        if (!is_omitted[id] && matched.contains(cable.a.node) && matched.contains(cable.b.node))
            laid.push_back({id, cable});
    }
    CablePairing pairing = pair_cables(wanted, laid);
    found.swaps = std::move(pairing.swaps);
    found.moved_cables = std::move(pairing.moves);
    found.absent_cables = std::move(pairing.absent);
    found.extra_cables = std::move(pairing.extra);
    sort_by_name(found.plan, found.absent_cables);
    sort_by_name(present, found.extra_cables);

    found.meant.assign(present.cables.size(), kNone);
    for (const auto& [was, is] : pairing.pairs) {
        found.meant[is] = was;
        const LinkRate due = found.plan.cables[was].rate, rate = present.cables[is].rate;
        if (due.is_known() && rate.is_known() && rate.gbps() < due.gbps())
            found.slowed_cables.emplace_back(was, is);
    }
    std::ranges::stable_sort(found.slowed_cables, {}, [&](std::pair<CableId, CableId> ids) {
        return present.cables[ids.second].rate.gbps() / found.plan.cables[ids.first].rate.gbps();
    });
}

}  // namespace

std::vector<Cable> Expectation::unmet_cables() const {
    std::vector<Cable> cables;
    cables.reserve(absent_cables.size());
    for (const CableId id : absent_cables) cables.push_back(in_present_indices(*this, id));
    for (const Move& move : moves_of(swaps, moved_cables)) {
        if (move.changes_nodes()) cables.push_back(move.wanted);
    }
    return cables;
}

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
    const std::vector<bool> is_omitted = omitted_cables(fabric, found);
    compare_nodes(expected, fabric, omitted_nodes(fabric, is_omitted), found);
    compare_cables(fabric.plan(), is_omitted, found);
    return found;
}

}  // namespace ibweave::cabling
