#include <nlohmann/json.hpp>

#include "tools/cli/common/json_parts.h"
#include "tools/cli/failures/failures_output.h"

namespace ibweave {
namespace {

nlohmann::ordered_json loss_json(const Fabric& fabric, failures::Loss loss) {
    if (loss.is_switch()) return {{"switch", node_json(fabric.switch_node(loss.at))}};
    return {{"cable", cable_json(fabric.plan(), loss.cable)}};
}

nlohmann::ordered_json peak_json(failures::PeakLoad peak) {
    nlohmann::ordered_json json{{"peak_load", peak.pairs}, {"peak_load_by_speed", peak.by_speed}};
    if (peak.rest > 0) json["rest_peak_load"] = peak.rest;
    return json;
}

nlohmann::ordered_json casualty_json(const Fabric& fabric, const failures::Twins& group,
                                     const failures::Casualty& casualty) {
    const std::optional<failures::Aftermath>& known =
        casualty.aftermath ? casualty.aftermath : group.worst().aftermath;
    nlohmann::ordered_json json = loss_json(fabric, casualty.loss);
    json.update({{"hosts_cut_off", group.hosts_cut_off},
                 {"source", casualty.aftermath ? source_word(*casualty.aftermath)
                            : known            ? "twin"
                                               : "bound"},
                 {"peak_load", nullptr},
                 {"peak_load_by_speed", nullptr},
                 {"load_bound_by_speed", group.load_bound}});
    if (known)
        json.update(known->refusal.empty() ? peak_json(known->peak)
                                           : nlohmann::ordered_json{{"refusal", known->refusal}});
    return json;
}

}  // namespace

nlohmann::ordered_json failures_json(const failures::Rerouter& rerouter,
                                     const std::vector<failures::Twins>& ranking) {
    const RoutedFabric& intact = rerouter.intact();
    nlohmann::ordered_json losses = nlohmann::ordered_json::array();
    std::size_t rank = 0, reroutes = 0;
    for (const failures::Twins& group : ranking) {
        ++rank;
        reroutes += group.rerouted_count();
        for (const failures::Casualty& casualty : group.members) {
            losses.push_back({{"rank", rank}});
            losses.back().update(casualty_json(intact.fabric, group, casualty));
        }
    }
    nlohmann::ordered_json json{
        {"routed", true}, {"engine", intact.engine.name}, {"topology", intact.routing.topology}};
    json.update(size_json(intact.fabric));
    json.update(peak_json(rerouter.intact_peak()));
    json["bottlenecks"] = rerouter.bottlenecks();
    json["host_cable_count"] = intact.fabric.hosts().size();
    json["reroute_count"] = reroutes;
    json["losses"] = std::move(losses);
    return json;
}

}  // namespace ibweave
