#include <nlohmann/json.hpp>

#include "fabric/names.h"
#include "tools/cli/common/findings_output.h"
#include "tools/cli/common/json_parts.h"
#include "tools/cli/common/verdict_output.h"
#include "tools/cli/diff/diff_output.h"

namespace ibweave {
namespace {

nlohmann::ordered_json change_counts_json(const ChangeCounts& counts) {
    return {{"entries_changed", counts.entries},        {"host_entries_changed", counts.host_entries},
            {"entries_added", counts.entries_added},    {"entries_removed", counts.entries_removed},
            {"blocks_changed", counts.blocks},          {"sl2vl_changed", counts.sl2vl_maps},
            {"arbitration_changed", counts.arbitration}};
}

nlohmann::ordered_json changed_parts_json(const DiffView& view) {
    const FabricPlan &before = view.before.fabric.plan(), &after = view.after.fabric.plan();
    const FabricDiff& parts = view.diff.fabric;
    const auto new_rate = [&](const std::pair<CableId, CableId>& ids) {
        nlohmann::ordered_json json = cable_json(after, ids.second);
        json["rate_before"] = before.cables[ids.first].rate.name();
        return json;
    };
    return {
        {"nodes_lost",
         json_of_each(parts.nodes_lost, [&](NodeId id) { return node_json(before.nodes[id]); })},
        {"nodes_gained",
         json_of_each(parts.nodes_gained, [&](NodeId id) { return node_json(after.nodes[id]); })},
        {"cables_lost", json_of_each(parts.cables_lost, [&](CableId id) { return cable_json(before, id); })},
        {"cables_gained",
         json_of_each(parts.cables_gained, [&](CableId id) { return cable_json(after, id); })},
        {"rates_changed", json_of_each(parts.rates_changed, new_rate)},
        {"lids_reassigned", parts.lids_reassigned}};
}

nlohmann::ordered_json entry_change_json(const DiffView& view, const EntryChange& change) {
    const EntryDestination to = destination_of(view, change);
    const auto port = [](Port entry) {
        return entry == kNoPort ? nlohmann::ordered_json() : nlohmann::ordered_json(raw(entry));
    };
    nlohmann::ordered_json json = endpoint_json(to.fabric, to.endpoint);
    json.update(
        {{"lid", raw(to.lid)}, {"port_before", port(change.before)}, {"port_after", port(change.after)}});
    return json;
}

nlohmann::ordered_json changed_switches_json(const DiffView& view) {
    const EntryDiff entries = entry_diff_of(view);
    nlohmann::ordered_json all = nlohmann::ordered_json::array();
    for (SwitchId at{0}; at < view.diff.by_switch.size(); ++at) {
        const bool asked = std::count(view.switches.begin(), view.switches.end(), at) > 0;
        if (!asked && (!view.detail || view.diff.by_switch[at] == ChangeCounts{})) continue;
        nlohmann::ordered_json& json = all.emplace_back(node_json(view.after.fabric.switch_node(at)));
        json.update(change_counts_json(view.diff.by_switch[at]));
        if (!asked) continue;
        json["entries"] = json_of_each(
            entries.changes(at), [&](const EntryChange& change) { return entry_change_json(view, change); });
    }
    return all;
}

}  // namespace

nlohmann::ordered_json diff_json(const DiffView& view) {
    const TablesDiff& diff = view.diff;
    nlohmann::ordered_json json{{"same", diff.empty()}};
    json.update(change_counts_json(diff.changed));
    json.update({{"entries_compared", diff.entries_compared},
                 {"blocks_compared", diff.blocks_compared},
                 {"host_pairs_rerouted", diff.host_pairs_rerouted},
                 {"host_pairs_compared", diff.host_pairs_compared},
                 {"path_sls_changed", diff.path_sls_changed},
                 {"adaptive_groups_changed", diff.groups_changed},
                 {"pkey_tables_changed", diff.pkey_tables_changed},
                 {"multicast_changed", json_of_each(diff.multicast_changed, raw<Lid>)},
                 {"before", verdict_json(view.before.fabric, view.before.verdict, view.on_before)},
                 {"after", verdict_json(view.after.fabric, view.after.verdict, view.on_after)},
                 {"transition_loop", credit_loop_json(view.after.fabric, diff.transition_loop)}});
    json["before"]["findings"] = findings_json(view.found_before);
    json["findings"] = findings_json(view.found_after);
    if (view.update) json["plan"] = update_json(*view.update);
    json.update(changed_parts_json(view));
    if (view.detail || !view.switches.empty()) json["switches"] = changed_switches_json(view);
    return json;
}

}  // namespace ibweave
