#include "frontend/status_files.h"

#include <algorithm>
#include <fstream>

#include "fabric/names.h"
#include "frontend/demand_json.h"
#include "inputs/json_text.h"

namespace ibweave {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Status::Drained, name, safe_to_pull, reason, source, note,
                                                is_down)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AlternativeFigures, engine, peak_load, bandwidth, bandwidth_in_force,
                                   moved_share, dark_pairs, stages)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::Writer, port_guid, host, pid, socket)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::OtherManager, port_guid, name, state, priority)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::Change, time, seconds, stages, entries, moved_share, dark_pairs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::Healing, time, seconds, cables, blocks, pairs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::Remedy, in_force, advice, actions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::Control, mode, last_poll, root_count, roots, remedies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status, format, written, last_sweep, master, engine, topology, method,
                                   fallback, host_count, switch_count, headline, safe, unreachable_host_pairs,
                                   peak_load, load_bound, missing_switches, missing, slow, held, drained,
                                   in_force, last_change, control, phase, phase_since, waiting_for,
                                   sweep_overdue_since, unresponsive, file_faults, forgone, last_healing,
                                   writer, other_managers, mode, ignored_lines, warnings, alternative,
                                   is_unguarded, is_unsafe, demand)

namespace {

[[noreturn]] void refuse(const std::string& name, const std::string& fault) {
    throw Error("{} is no status file: {}; give the file of the plugin's --status-file", name, fault);
}

// The library would cast any real number to a field's integer type, which is undefined out of its range.
void check_ranges(const nlohmann::json& json, const std::string& name) {
    for (std::vector<const nlohmann::json*> open{&json}; !open.empty();) {
        const nlohmann::json& value = *open.back();
        open.pop_back();
        if (value.is_number_float() && (value < 0 || value > UINT32_MAX))
            refuse(name, value.dump() + " is out of range");
        if (!value.is_structured()) continue;
        for (const nlohmann::json& part : value) open.push_back(&part);
    }
}

// For printable ASCII, JSON's quoting is that of a label's value.
std::string label(const char* name, const std::string& value) {
    return fmt::format("{}={}", name,
                       nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string metric_head(const char* name, const char* help, const char* type = "gauge") {
    return fmt::format("# HELP ibweave_{0} {1}\n# TYPE ibweave_{0} {2}\n", name, help, type);
}

std::string gauge_text(const char* name, double value, const char* help) {
    return metric_head(name, help) + fmt::format("ibweave_{} {}\n", name, value);
}

// Only those of the classes that the fabric has.
std::string demand_metrics(const DemandFigures& demand) {
    std::string text =
        gauge_text("bottlenecks", demand.bottlenecks.size(), "Corners whose few cables set the peak load.");
    const auto gauge = [&](const char* name, double value, const char* help) {
        if (value > 0) text += gauge_text(name, value, help);
    };
    gauge("rest_peak_load_pairs", demand.rest_peak_load, "The peak load among the hosts outside them.");
    gauge("rest_load_bound_pairs", demand.rest_load_bound, "One that no tables can beat there.");
    gauge("first_lid_peak_load_pairs", demand.first_lid_peak_load, "The peak load of traffic to first LIDs.");
    gauge("rail_bandwidth_ratio", demand.rail_bandwidth,
          "The share of line rate of an all-to-all on each rail.");
    gauge("tenant_bandwidth_ratio", demand.tenant_bandwidth, "That of an all-to-all within each partition.");
    if (demand.tenant_count > 1)
        text += gauge_text("shared_cables", demand.shared_cable_count, "Cables that carry several tenants.");
    return text;
}

std::string control_metrics(const Status::Control& control) {
    if (control.mode == "off") return "";
    std::string in_force = metric_head("control_in_force", "The controller's measures that are in force.");
    std::string advice =
        metric_head("control_advice", "What it would do, or cannot do, about conditions that last.");
    std::string actions = metric_head("control_actions_total", "Its decisions since the start.", "counter");
    for (const auto& [name, remedy] : control.remedies) {
        in_force +=
            fmt::format("ibweave_control_in_force{{{}}} {}\n", label("remedy", name), remedy.in_force.size());
        advice +=
            fmt::format("ibweave_control_advice{{{}}} {}\n", label("remedy", name), remedy.advice.size());
        for (const auto& [step, count] : remedy.actions)
            actions += fmt::format("ibweave_control_actions_total{{{},{}}} {}\n", label("remedy", name),
                                   label("step", step), count);
    }
    return metric_head("control_info", "What the controller may do.") +
           fmt::format("ibweave_control_info{{{}}} 1\n", label("mode", control.mode)) +
           gauge_text("control_last_poll_timestamp_seconds", control.last_poll,
                      "When it last read counters.") +
           gauge_text("congestion_roots", control.root_count, "The roots of congestion in that poll.") +
           in_force + advice + actions;
}

}  // namespace

nlohmann::json status_json(const Status& status) {
    return status;
}

std::string status_metrics(const Status& status) {
    std::string text;
    const auto gauge = [&](const char* name, double value, const char* help) {
        text += gauge_text(name, value, help);
    };
    text += metric_head("routing_info", "The engine, the shape that it found, and its method.");
    text += fmt::format("ibweave_routing_info{{{},{},{}}} 1\n", label("engine", status.engine),
                        label("topology", status.topology), label("method", status.method));
    gauge("written_timestamp_seconds", status.written, "When this file was written.");
    gauge("last_sweep_timestamp_seconds", status.last_sweep, "When the fabric was last routed.");
    gauge("master", status.master, "Whether this subnet manager is the master.");
    text += metric_head("manager_info", "The subnet manager's port, and who chooses and sends the routes.");
    text += fmt::format("ibweave_manager_info{{{},{}}} 1\n", label("port_guid", status.writer.port_guid),
                        label("mode", status.mode));
    gauge("other_managers", status.other_managers.size(), "The other subnet managers that this one knows.");
    text += metric_head("phase_info", "What the manager is doing.");
    text += fmt::format("ibweave_phase_info{{{}}} 1\n", label("phase", status.phase));
    gauge("phase_since_timestamp_seconds", status.phase_since, "When it entered that phase.");
    gauge("sweep_overdue_since_timestamp_seconds", status.sweep_overdue_since,
          "Since when a sweep has been due, and has not begun.");
    gauge("safe", status.safe, "Whether all hosts reach each other and cannot deadlock.");
    gauge("in_force", status.in_force, "Whether the switches have acknowledged the tables.");
    gauge("fallback", !status.fallback.empty(),
          "Whether the first engine listed has refused or fallen back.");
    gauge("hosts", status.host_count, "Host ports.");
    gauge("switches", status.switch_count, "Switches.");
    gauge("unreachable_host_pairs", status.unreachable_host_pairs, "Ordered host pairs without a route.");
    gauge("peak_load_pairs", status.peak_load, "The most host pairs on one channel.");
    gauge("load_bound_pairs", status.load_bound, "A peak load that no tables can beat.");
    text += demand_metrics(status.demand);
    gauge("missing_switches", status.missing_switches.size(), "Switches that have gone since the start.");
    gauge("missing_cables", status.missing.size(), "Cables that have gone, or that the shape calls for.");
    gauge("slow_cables", status.slow.size(), "Cables below the usual rate.");
    gauge("held_cables", status.held.size(), "Cables that are suppressed.");
    gauge("unresponsive_switches", status.unresponsive.size(), "Switches that do not take their tables.");
    gauge("unreadable_files", status.file_faults.size(), "The operator's files that cannot be read.");
    gauge("ignored_lines", status.ignored_lines.size(),
          "Warnings on lines of those files that name nothing.");
    gauge("forgone", !status.forgone.empty(),
          "Whether better tables are left aside, since pairs would go dark.");
    gauge("drained_parts", status.drained.size(), "Parts that are drained.");
    gauge("drained_parts_in_use", std::ranges::count(status.drained, false, &Status::Drained::safe_to_pull),
          "Those of them that are not safe to pull.");
    const Status::Change& change = status.last_change;
    gauge("last_change_timestamp_seconds", change.time, "When tables last changed.");
    gauge("last_change_duration_seconds", change.seconds, "How long that took to plan and send.");
    gauge("last_change_stages", change.stages, "Its stages.");
    gauge("last_change_entries", change.entries, "The entries that it changed.");
    gauge("last_change_moved_ratio", change.moved_share,
          "The share of host pairs whose working route it moved.");
    gauge("last_change_dark_pairs", change.dark_pairs, "The host pairs that it cut off for a moment.");
    const Status::Healing& healing = status.last_healing;
    gauge("last_healing_timestamp_seconds", healing.time, "When a fault was last healed on its trap.");
    gauge("last_healing_duration_seconds", healing.seconds, "From that trap to the last acknowledgement.");
    gauge("last_healing_cables", healing.cables, "The cables that had failed.");
    gauge("last_healing_blocks", healing.blocks, "The blocks that were sent.");
    gauge("last_healing_pairs", healing.pairs, "The host pairs that got their routes back.");
    if (const AlternativeFigures& other = status.alternative; !other.engine.empty()) {
        gauge("alternative_peak_load_pairs", other.peak_load, "The peak load of weave's best tables.");
        gauge("alternative_bandwidth_ratio", other.bandwidth, "Their effective bisection bandwidth.");
        gauge("bandwidth_ratio", other.bandwidth_in_force, "That of the tables in force.");
        gauge("alternative_moved_ratio", other.moved_share,
              "The share of host pairs that the way there would move.");
        gauge("alternative_dark_pairs", other.dark_pairs,
              "The host pairs that it would cut off for a moment.");
    }
    return text + control_metrics(status.control);
}

Status read_status(const std::filesystem::path& path) {
    constexpr std::uintmax_t kMostBytes = 64 << 20;
    const std::string name = printable(path.string());
    std::error_code failure;
    const std::uintmax_t size = file_size(path, failure);
    if (failure)
        throw Error("cannot read {}: {}; give the file of the plugin's --status-file", name,
                    failure.message());
    if (size > kMostBytes)
        throw Error("{} is over 64 MiB, so it is no status file; give that of --status-file", name);
    std::ifstream file(path);
    if (!file) throw Error("cannot open {}; check its permissions", name);
    try {
        return status_from(nlohmann::json::parse(file), name);
    } catch (const nlohmann::json::exception& reason) {
        refuse(name, reading_fault(reason));
    }
}

Status status_from(nlohmann::json json, const std::string& name) {
    check_ranges(json, name);
    try {
        if (json.at("format") != Status::kFormat)
            throw Error("{} is in another format; use the ibweave of the plugin's version", name);
        // Release 0.2.0 wrote none of these.
        const nlohmann::json unset = Status{};
        for (const char* key :
             {"phase", "phase_since", "waiting_for", "sweep_overdue_since", "unresponsive", "file_faults",
              "forgone", "last_healing", "writer", "other_managers", "mode", "ignored_lines", "warnings",
              "alternative", "is_unguarded", "is_unsafe", "demand"})
            json.emplace(key, unset.at(key));
        return json.get<Status>();
    } catch (const nlohmann::json::exception& reason) {
        refuse(name, reading_fault(reason));
    }
}

}  // namespace ibweave
