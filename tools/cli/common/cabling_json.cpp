#include "tools/cli/common/cabling_json.h"

#include "tools/cli/common/json_parts.h"

namespace ibweave {
namespace {

using nlohmann::ordered_json;

ordered_json as_inferred(ordered_json items) {
    for (ordered_json& item : items) item["inferred"] = true;
    return items;
}

ordered_json listed_nodes_json(const FabricPlan& plan, const std::vector<NodeId>& nodes) {
    return json_of_each(nodes, [&](NodeId id) { return node_json(plan.nodes[id]); });
}

ordered_json listed_cables_json(const FabricPlan& plan, const std::vector<CableId>& cables) {
    return json_of_each(cables, [&](CableId id) { return cable_json(plan, id); });
}

template <class Moves>
ordered_json moves_json(const FabricPlan& plan, const Moves& moves) {
    return json_of_each(moves, [&](const cabling::Move& move) {
        ordered_json json = cable_json(plan, move.found);
        json["expected"] = cable_json(plan, move.wanted);
        return json;
    });
}

ordered_json swaps_json(const FabricPlan& plan, const std::vector<cabling::Swap>& swaps) {
    return json_of_each(swaps, [&](const cabling::Swap& swap) {
        return ordered_json{{"cables", moves_json(plan, swap)}};
    });
}

// The channel's port, and both ends of its cable.
ordered_json channel_and_cable_json(const Fabric& fabric, ChannelId id) {
    ordered_json json = channel_json(fabric, id);
    json.update(cable_json(fabric.plan(), fabric.cable_of(id)));
    return json;
}

ordered_json strays_json(const Fabric& fabric, const std::vector<NodeId>& switches) {
    return as_inferred(json_of_each(switches, [&](NodeId id) {
        const Node& node = fabric.plan().nodes[id];
        ordered_json json = node_json(node);
        json["cables"] = ordered_json::array();
        for (const Channel& channel : fabric.ports(fabric.find_switch(node.guid))) {
            if (channel.cable != kNone) json["cables"].push_back(cable_json(fabric.plan(), channel.cable));
        }
        return json;
    }));
}

ordered_json gap_end_json(const Fabric& fabric, const cabling::GapEnd& end) {
    const Node& node = fabric.switch_node(end.at);
    ordered_json json = node_json(node);
    json["likely_ports"] = json_of_each(end.ports, [](Port port) { return raw(port); });
    if (!node.port_labels.empty()) {
        json["likely_port_labels"] =
            json_of_each(end.ports, [&](Port port) { return port_json(node, port)["port_label"]; });
    }
    return json;
}

ordered_json shortfalls_json(const Fabric& fabric, const std::vector<cabling::Shortfall>& shortfalls) {
    return as_inferred(json_of_each(shortfalls, [&](const cabling::Shortfall& shortfall) {
        ordered_json json = gap_end_json(fabric, shortfall.end);
        json["count"] = shortfall.count;
        return json;
    }));
}

ordered_json gaps_json(const Fabric& fabric, const std::vector<cabling::Gap>& gaps) {
    return as_inferred(json_of_each(gaps, [&](const cabling::Gap& gap) {
        return ordered_json{
            {"a", gap_end_json(fabric, gap.a)}, {"b", gap_end_json(fabric, gap.b)}, {"count", gap.count}};
    }));
}

ordered_json slow_cables_json(const Fabric& fabric, const std::vector<SlowCable>& cables) {
    return json_of_each(cables, [&](const SlowCable& cable) {
        ordered_json json = channel_and_cable_json(fabric, cable.channel);
        json["usual"] = cable.usual.name();
        return json;
    });
}

ordered_json surplus_json(const Fabric& fabric, const std::vector<ChannelId>& cables) {
    return as_inferred(
        json_of_each(cables, [&](ChannelId id) { return channel_and_cable_json(fabric, id); }));
}

ordered_json expectation_json(const cabling::Expectation& expected, const FabricPlan& present) {
    const auto slowed = [&](std::pair<CableId, CableId> ids) {
        ordered_json json = cable_json(present, ids.second);
        json["expected"] = cable_json(expected.plan, ids.first);
        return json;
    };
    return {{"absent_switches", listed_nodes_json(expected.plan, expected.absent_switches)},
            {"absent_hosts", listed_nodes_json(expected.plan, expected.absent_hosts)},
            {"cables_of_absent_nodes", listed_cables_json(expected.plan, expected.cables_of_absent_nodes)},
            {"absent_cables", listed_cables_json(expected.plan, expected.absent_cables)},
            {"swapped_cables", swaps_json(present, expected.swaps)},
            {"slowed_cables", json_of_each(expected.slowed_cables, slowed)},
            {"moved_cables", moves_json(present, expected.moved_cables)},
            {"extra_nodes", listed_nodes_json(present, expected.extra_nodes)},
            {"cables_of_extra_nodes", listed_cables_json(present, expected.cables_of_extra_nodes)},
            {"extra_cables", listed_cables_json(present, expected.extra_cables)}};
}

ordered_json missing_rails_json(const std::vector<InferredServer>& servers) {
    return as_inferred(json_of_each(servers, [](const InferredServer& server) {
        ordered_json missing = ordered_json::array();
        for (std::size_t rail = 0; rail < server.adapters.size(); ++rail) {
            const auto& [device, port] = server.devices[rail];
            if (server.adapters[rail] == kNone) missing.push_back({{"device", device}, {"port", raw(port)}});
        }
        return ordered_json{{"server", server.name}, {"rails", server.adapters.size()}, {"missing", missing}};
    }));
}

ordered_json crossed_rails_json(const Fabric& fabric, const std::vector<CrossedRail>& all) {
    return as_inferred(json_of_each(all, [&](const CrossedRail& crossed) {
        ordered_json json = endpoint_json(fabric, crossed.adapter);
        json["leaf"] = channel_json(fabric, fabric.channel_to(fabric.endpoints()[crossed.adapter]));
        json["usual_device"] = crossed.usual.first;
        return json;
    }));
}

}  // namespace

ordered_json inspection_json(const Fabric& fabric, const cabling::Inspection& found) {
    const FabricPlan& plan = fabric.plan();
    ordered_json json = size_json(fabric);
    json.update({{"topology", found.shape.summary},
                 {"unjoined_parts", listed_nodes_json(plan, found.islands)},
                 {"inactive_cables", listed_cables_json(plan, found.inactive_cables)},
                 {"swapped_cables", as_inferred(swaps_json(plan, found.swaps))},
                 {"moved_cables", as_inferred(moves_json(plan, found.moves))},
                 {"suspect_cables", as_inferred(listed_cables_json(plan, found.suspects))},
                 {"missing_cables", gaps_json(fabric, found.gaps)},
                 {"missing_uplinks", shortfalls_json(fabric, found.shortfalls)},
                 {"slow_cables", slow_cables_json(fabric, found.slow_cables)},
                 {"cables_at_their_best", slow_cables_json(fabric, found.at_their_best)},
                 {"missing_rails", missing_rails_json(found.short_of_rails)},
                 {"crossed_rails", crossed_rails_json(fabric, found.crossed_rails)},
                 {"stray_switches", strays_json(fabric, found.stray_switches)},
                 {"unexpected_cables", surplus_json(fabric, found.surplus)},
                 {"looped_cables", listed_cables_json(plan, found.looped_cables)}});
    if (found.expectation) json["expected"] = expectation_json(*found.expectation, plan);
    return json;
}

}  // namespace ibweave
