#include "tools/cli/report_json.h"

#include <nlohmann/json.hpp>

#include "report/arrangement.h"
#include "tools/cli/verdict_output.h"

namespace ibweave {
namespace {

template <class Items, class Convert>
nlohmann::ordered_json survey_list(const Items& items, const Convert& convert) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const auto& item : items) list.push_back(convert(item));
    return list;
}

nlohmann::ordered_json planned_cable_json(const FabricPlan& plan, CableId id) {
    const auto end_json = [&](CableEnd end) { return port_json(plan.nodes[end.node], end.port); };
    const auto [a, b] = report::switch_first(plan, id);
    return {{"a", end_json(a)}, {"b", end_json(b)}, {"rate", plan.cables[id].rate.name()}};
}

nlohmann::ordered_json expectation_json(const report::Expectation& expected, const FabricPlan& present) {
    const auto expected_node = [&](NodeId id) { return node_json(expected.plan.nodes[id]); };
    const auto expected_cable = [&](CableId id) { return planned_cable_json(expected.plan, id); };
    const auto present_cable = [&](CableId id) { return planned_cable_json(present, id); };
    const auto both = [&](std::pair<CableId, CableId> ids) {
        nlohmann::ordered_json json = present_cable(ids.second);
        json["expected"] = expected_cable(ids.first);
        return json;
    };
    return {{"absent_switches", survey_list(expected.absent_switches, expected_node)},
            {"absent_hosts", survey_list(expected.absent_hosts, expected_node)},
            {"cables_of_absent_nodes", survey_list(expected.cables_of_absent_nodes, expected_cable)},
            {"absent_cables", survey_list(expected.absent_cables, expected_cable)},
            {"slowed_cables", survey_list(expected.slowed_cables, both)},
            {"moved_cables", survey_list(expected.moved_cables, both)},
            {"extra_nodes",
             survey_list(expected.extra_nodes, [&](NodeId id) { return node_json(present.nodes[id]); })},
            {"extra_cables", survey_list(expected.extra_cables, present_cable)}};
}

}  // namespace

nlohmann::ordered_json survey_json(const report::Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    const auto gap_end = [&](const report::GapEnd& end) {
        nlohmann::ordered_json json = node_json(fabric.switch_node(end.at));
        json["likely_ports"] = survey_list(end.ports, [](Port port) { return raw(port); });
        return json;
    };
    const auto gap = [&](const report::Gap& found) -> nlohmann::ordered_json {
        return {{"a", gap_end(found.a)}, {"b", gap_end(found.b)}, {"count", found.count}, {"inferred", true}};
    };
    const auto slow = [&](const SlowCable& cable) {
        nlohmann::ordered_json json = channel_json(fabric, cable.channel);
        json.update({{"rate", fabric.cable_of(cable.channel).rate.name()}, {"usual", cable.usual.name()}});
        return json;
    };
    const auto surplus = [&](ChannelId id) {
        nlohmann::ordered_json json = channel_json(fabric, id);
        json["inferred"] = true;
        return json;
    };
    nlohmann::ordered_json json{
        {"topology", survey.shape.summary},
        {"hosts", all_host_count(fabric)},
        {"switches", fabric.switches().size()},
        {"verdict",
         survey.routing ? verdict_json(fabric, survey.routing->verdict, survey.routing->judgement) : nullptr},
        {"missing_cables", survey_list(survey.gaps, gap)},
        {"slow_cables", survey_list(survey.slow_cables, slow)},
        {"unexpected_cables", survey_list(survey.shape.miscabling.surplus, surplus)}};
    json["cabling_hints"] = survey.hints;
    json.update(size_json(fabric));
    if (survey.expectation) json["expected"] = expectation_json(*survey.expectation, fabric.plan());
    return json;
}

}  // namespace ibweave
