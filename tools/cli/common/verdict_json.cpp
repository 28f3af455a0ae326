#include <array>
#include <nlohmann/json.hpp>

#include "fabric/listed_guids.h"
#include "fabric/names.h"
#include "frontend/demand_json.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/common/verdict_output.h"

namespace ibweave {
namespace {

nlohmann::ordered_json vls_verdict_json(const Fabric& fabric, const TrafficVerdict& traffic) {
    return {{"credit_loop", credit_loop_json(fabric, traffic.credit_loop)},
            {"blocking_maps", traffic.blocking_maps},
            {"problems", traffic.problems}};
}

nlohmann::ordered_json traffic_verdict_json(const Fabric& fabric, const TrafficVerdict& traffic) {
    nlohmann::ordered_json json{{"lost_pairs", traffic.lost_pairs}, {"looping_pairs", traffic.looping_pairs}};
    json.update(vls_verdict_json(fabric, traffic));
    return json;
}

nlohmann::ordered_json sl_verdict_json(const Fabric& fabric, bool hosts_arrive, const SlVerdict& on_sls) {
    return {{"safe", hosts_arrive && on_sls.hosts.sound()},
            {"sl_count", on_sls.sl_count},
            {"vl_count", on_sls.vl_count},
            {"hosts", vls_verdict_json(fabric, on_sls.hosts)},
            {"management", vls_verdict_json(fabric, on_sls.management)}};
}

}  // namespace

nlohmann::ordered_json size_json(const Fabric& fabric) {
    return {{"host_count", all_host_count(fabric)}, {"switch_count", fabric.switches().size()}};
}

nlohmann::ordered_json node_json(const Node& node) {
    nlohmann::ordered_json json{{"name", node.description}, {"guid", nullptr}};
    if (!is_from_list(node.guid)) json["guid"] = guid_text(node.guid);
    return json;
}

nlohmann::ordered_json port_json(const Node& node, Port port) {
    nlohmann::ordered_json json = node_json(node);
    json["port"] = port == kNoPort ? nlohmann::ordered_json() : nlohmann::ordered_json(raw(port));
    if (node.port_labels.contains(port)) json["port_label"] = node.port_labels.at(port);
    return json;
}

nlohmann::ordered_json channel_json(const Fabric& fabric, ChannelId channel) {
    if (channel == kNone) return nullptr;
    return port_json(fabric.switch_node(fabric.channels()[channel].from), fabric.channels()[channel].port);
}

nlohmann::ordered_json endpoint_json(const Fabric& fabric, EndpointId id) {
    const Node& node = fabric.endpoint_node(id);
    const Endpoint& endpoint = fabric.endpoints()[id];
    return {{"name", node.description},
            {"node_guid", guid_text(node.guid)},
            {"port_guid", guid_text(endpoint.guid)},
            {"lid", raw(endpoint.lid)}};
}

nlohmann::ordered_json credit_loop_json(const Fabric& fabric, const CreditLoop& loop) {
    nlohmann::ordered_json json = nlohmann::ordered_json::array();
    for (const ChannelVl& channel_vl : loop)
        json.emplace_back(channel_json(fabric, channel_vl.channel))["vl"] = raw(channel_vl.vl);
    return json;
}

nlohmann::ordered_json judgement_json(const Judgement& judgement) {
    constexpr std::array kGrades{"unreachable", "unsafe",         "unsafe_on_any_sl",
                                 "unverified",  "safe_for_hosts", "nothing_to_check",
                                 "safe"};
    return {{"grade", kGrades.at(raw(judgement.grade))},
            {"headline", judgement.headline},
            {"not_checked", judgement.unchecked},
            {"unreachable_host_pairs", judgement.unreachable_host_pairs}};
}

nlohmann::ordered_json verdict_json(const Fabric& fabric, const Verdict& verdict,
                                    const Judgement& judgement) {
    const bool all_reach = judgement.knows_every_route && judgement.unreachable_host_pairs == 0;
    nlohmann::ordered_json json = judgement_json(judgement);
    json["safe"] = all_reach && verdict.safe();
    json["strictly_safe"] = all_reach && verdict.strictly_safe();
    json.update(size_json(fabric));
    json.update(
        {{"hosts", traffic_verdict_json(fabric, verdict.hosts)},
         {"management", traffic_verdict_json(fabric, verdict.management)},
         {"peak_load", judgement.knows_every_route ? nlohmann::ordered_json(verdict.peak_load) : nullptr},
         {"vl_count", verdict.vl_count}});
    return json;
}

nlohmann::ordered_json verdict_json(const Fabric& fabric, const Assessment& assessment,
                                    const Judgement& judgement) {
    const Verdict& verdict = assessment.verdict;
    const Metrics& metrics = assessment.metrics;
    nlohmann::ordered_json json = verdict_json(fabric, verdict, judgement);
    const bool hosts_arrive = judgement.knows_every_route && judgement.unreachable_host_pairs == 0 &&
                              verdict.hosts.broken_groups == 0;
    json.update(
        {{"load_bound", metrics.load_bound},
         {"busiest", channel_json(fabric, metrics.busiest)},
         {"peak_load_by_speed", metrics.peak_load_by_speed},
         {"load_bound_by_speed", metrics.load_bound_by_speed},
         {"busiest_by_speed", channel_json(fabric, metrics.busiest_by_speed)},
         {"bisection_bandwidth", metrics.bisection_bandwidth},
         {"shift_bandwidth", metrics.shift_bandwidth},
         {"shift_worst", metrics.shift_worst},
         {"pairs_by_hops", metrics.pairs_by_hops},
         {"mean_hops", metrics.mean_hops},
         {"stretch", metrics.stretch},
         {"mean_destinations_per_lane", assessment.granted.mean_destinations_per_vl},
         {"most_destinations_per_lane", assessment.granted.most_destinations_per_vl},
         {"granted_sls", sl_verdict_json(fabric, hosts_arrive, assessment.granted)},
         {"fixed_sl", sl_verdict_json(fabric, hosts_arrive, assessment.fixed)},
         {"multicast", {{"groups", assessment.multicast_groups}, {"broken", verdict.hosts.broken_groups}}},
         {"fabric",
          {{"parts", fabric.component_count()},
           {"unjoined_host_pairs", verdict.unjoined_host_pairs},
           {"ports_without_lid", verdict.unaddressed.size()}}}});
    json["demand"] = nlohmann::json(assessment.demand);
    nlohmann::ordered_json& shared = json["demand"]["shared_cables"] = nlohmann::ordered_json::array();
    for (const CableId cable : assessment.demand.shared_cables)
        shared.push_back(cable_json(fabric.plan(), cable));
    for (const char* key : {"demand", "busiest", "peak_load_by_speed", "busiest_by_speed",
                            "bisection_bandwidth", "shift_bandwidth", "shift_worst"}) {
        if (!judgement.knows_every_route) json[key] = nullptr;
    }
    json["fixed_sl"]["sl"] = raw(assessment.fixed_sl);
    return json;
}

}  // namespace ibweave
