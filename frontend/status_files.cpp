// Status as JSON and as metrics.
#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "fabric/names.h"
#include "frontend/status.h"

namespace ibweave {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::Drained, name, safe_to_pull, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status::Change, time, seconds, stages, entries, moved_share, dark_pairs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status, format, written, last_sweep, master, engine, topology, method,
                                   fallback, host_count, switch_count, headline, safe, unreachable_host_pairs,
                                   peak_load, load_bound, missing_switches, missing, slow, held, drained,
                                   in_force, last_change)

namespace {

// For printable ASCII, JSON's quoting is that of a label's value.
std::string label(const char* name, const std::string& value) {
    return fmt::format("{}={}", name,
                       nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string gauge_head(const char* name, const char* help) {
    return fmt::format("# HELP ibweave_{0} {1}\n# TYPE ibweave_{0} gauge\n", name, help);
}

}  // namespace

std::string status_json(const Status& status) {
    return nlohmann::json(status).dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string status_metrics(const Status& status) {
    std::string text;
    const auto gauge = [&](const char* name, double value, const char* help) {
        text += gauge_head(name, help) + fmt::format("ibweave_{} {}\n", name, value);
    };
    text += gauge_head("routing_info", "The engine, the shape that it found, and its method.");
    text += fmt::format("ibweave_routing_info{{{},{},{}}} 1\n", label("engine", status.engine),
                        label("topology", status.topology), label("method", status.method));
    gauge("written_timestamp_seconds", status.written, "When this file was written.");
    gauge("last_sweep_timestamp_seconds", status.last_sweep, "When the fabric was last routed.");
    gauge("master", status.master, "Whether this subnet manager is the master.");
    gauge("safe", status.safe, "Whether all hosts reach each other and cannot deadlock.");
    gauge("in_force", status.in_force, "Whether the switches have acknowledged the tables.");
    gauge("fallback", !status.fallback.empty(),
          "Whether the first engine listed has refused or fallen back.");
    gauge("hosts", status.host_count, "Host ports.");
    gauge("switches", status.switch_count, "Switches.");
    gauge("unreachable_host_pairs", status.unreachable_host_pairs, "Ordered host pairs without a route.");
    gauge("peak_load_pairs", status.peak_load, "The most host pairs on one channel.");
    gauge("load_bound_pairs", status.load_bound, "A peak load that no tables can beat.");
    gauge("missing_switches", status.missing_switches.size(), "Switches that have gone since the start.");
    gauge("missing_cables", status.missing.size(), "Cables that have gone, or that the shape calls for.");
    gauge("slow_cables", status.slow.size(), "Cables below the usual rate.");
    gauge("held_cables", status.held.size(), "Cables held out of use.");
    gauge("drained_parts", status.drained.size(), "Parts in the drain file.");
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
    return text;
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
        // The library would cast any real number to a field's integer type, which is undefined out of its
        // range.
        const auto check_range = [&](int, nlohmann::json::parse_event_t, const nlohmann::json& value) {
            if (!value.is_number_float() || (value >= 0 && value <= UINT32_MAX)) return true;
            throw Error(
                "{} is no status file: {} is out of range; give the file of the plugin's --status-file", name,
                value.dump());
        };
        const nlohmann::json json = nlohmann::json::parse(file, check_range);
        if (json.at("format") != Status::kFormat)
            throw Error("{} is in another format; use the ibweave of the plugin's version", name);
        return json.get<Status>();
    } catch (const nlohmann::json::exception& reason) {
        throw Error("{} is no status file: {}; give the file of the plugin's --status-file", name,
                    printable(reason.what()));
    }
}

}  // namespace ibweave
