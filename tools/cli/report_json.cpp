#include "tools/cli/report_json.h"

#include <nlohmann/json.hpp>

#include "report/findings.h"
#include "tools/cli/json_parts.h"
#include "tools/cli/verdict_output.h"

namespace ibweave {
namespace {

nlohmann::ordered_json expectation_json(const report::Expectation& expected, const FabricPlan& present) {
    const auto expected_node = [&](NodeId id) { return node_json(expected.plan.nodes[id]); };
    const auto expected_cable = [&](CableId id) { return cable_json(expected.plan, id); };
    const auto present_cable = [&](CableId id) { return cable_json(present, id); };
    const auto both = [&](std::pair<CableId, CableId> ids) {
        nlohmann::ordered_json json = present_cable(ids.second);
        json["expected"] = expected_cable(ids.first);
        return json;
    };
    return {{"absent_switches", json_of_each(expected.absent_switches, expected_node)},
            {"absent_hosts", json_of_each(expected.absent_hosts, expected_node)},
            {"cables_of_absent_nodes", json_of_each(expected.cables_of_absent_nodes, expected_cable)},
            {"absent_cables", json_of_each(expected.absent_cables, expected_cable)},
            {"slowed_cables", json_of_each(expected.slowed_cables, both)},
            {"moved_cables", json_of_each(expected.moved_cables, both)},
            {"extra_nodes",
             json_of_each(expected.extra_nodes, [&](NodeId id) { return node_json(present.nodes[id]); })},
            {"extra_cables", json_of_each(expected.extra_cables, present_cable)}};
}

}  // namespace

nlohmann::ordered_json survey_json(const report::Survey& survey) {
    const Fabric& fabric = *survey.fabric;
    const auto gap_end = [&](const report::GapEnd& end) {
        nlohmann::ordered_json json = node_json(fabric.switch_node(end.at));
        json["likely_ports"] = json_of_each(end.ports, [](Port port) { return raw(port); });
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
         survey.routing ? verdict_json(fabric, survey.routing->verdict, *survey.judgement) : nullptr},
        {"missing_cables", json_of_each(survey.gaps, gap)},
        {"slow_cables", json_of_each(survey.slow_cables, slow)},
        {"unexpected_cables", json_of_each(survey.shape.miscabling.surplus, surplus)}};
    json["summary"] = report::summary_lines(survey);
    json["cabling_hints"] = survey.hints;
    json.update(size_json(fabric));
    if (survey.judgement) json.update(judgement_json(*survey.judgement));
    if (survey.routing) {
        for (const char* key : {"safe", "strictly_safe"}) json[key] = json["verdict"][key].get<bool>();
    }
    if (survey.expectation) json["expected"] = expectation_json(*survey.expectation, fabric.plan());
    return json;
}

}  // namespace ibweave
