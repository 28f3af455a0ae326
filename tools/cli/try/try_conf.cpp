#include "tools/cli/try/try_conf.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <sstream>

#include "base/error.h"
#include "fabric/names.h"
#include "formats/text/scanner.h"
#include "frontend/options.h"
#include "testbed/opensm.h"

namespace ibweave {
namespace {

constexpr const char* kPluginOptionsKey = "event_plugin_options";

// The files that opensm reads, each with its default name if it has one.
const std::map<std::string_view, std::string_view> kConfInputs{
    {"cn_guid_file", ""},
    {"dimn_ports_file", ""},
    {"guid_routing_order_file", ""},
    {"hop_weights_file", ""},
    {"ids_guid_file", ""},
    {"io_guid_file", ""},
    {"lfts_file", ""},
    {"lid_matrix_dump_file", ""},
    {"node_name_map_name", ""},
    {"partition_config_file", "partitions.conf"},
    {"per_module_logging_file", "per-module-logging.conf"},
    {"port_prof_ignore_file", ""},
    {"port_search_ordering_file", ""},
    {"prefix_routes_file", "prefix-routes.conf"},
    {"qos_policy_file", "qos-policy.conf"},
    {"root_guid_file", ""},
    {"sa_db_file", ""},
    {"torus_config", "torus-2QoS.conf"}};

// None of these bears on routes. They are about the host, the pace of queries, or what ibsim does not have.
// clang-format off
constexpr std::string_view kConfKeysOfTheHost[]{
    "guid", "daemon", "sm_inactive", "console", "console_port", "sweep_interval", "sweep_on_trap",
    "log_file", "log_max_size", "log_prefix", "force_log_flush", "dump_files_dir", "event_db_dump_file",
    "fsync_high_avail_files", "max_wire_smps", "max_wire_smps2", "max_smps_timeout", "transaction_timeout",
    "long_transaction_timeout", "transaction_retries", "m_key_protection_level", "perfmgr", "congestion_control"};
// clang-format on

// opensm works in a folder of its own.
std::string absolute_input(std::string_view setting, const std::string& path) {
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
        throw Error(
            "{}: no such file; give {} the path of a copy on this host, with --option or --plugin-options",
            printable(path), setting);
    }
    return std::filesystem::absolute(path);
}

std::string conf_line(const std::string& key, const std::string& value) {
    // opensm takes off one pair of quotes.
    std::string line =
        fmt::format(unquoted(value) == value ? fmt::runtime("{} {}") : fmt::runtime("{} \"{}\""), key, value);
    require_conf_line(line);
    if (line.find('#') != std::string::npos)
        throw Error("opensm would take the # in \"{}\" for the start of a comment; leave it out",
                    printable(line));
    return line;
}

// To be appended to the plugin's options.
std::string option_words(std::string_view option, const std::string& value) {
    return fmt::format(" {0} {1}{2}{1}", option, value.find('"') == std::string::npos ? '"' : '\'', value);
}

bool has_word(std::string text, const std::string& word) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, ' ');
    return (' ' + text + ' ').find(' ' + word + ' ') != std::string::npos;
}

}  // namespace

TryConf::TryConf(const std::string& file, const std::vector<std::string>& options,
                 const std::string& plugin_options, const PluginFlags& plugin_flags) {
    if (!file.empty()) {
        for (const auto& [key, value] : read_opensm_conf(file)) settings_[key] = {value, Source::File};
    }
    for (const std::string& option : options) {
        std::istringstream lines(option);
        for (std::string line; std::getline(lines, line);) {
            if (const auto setting = scan_conf_setting(line))
                settings_[setting->key] = {setting->value, Source::Option};
        }
    }
    if (!plugin_options.empty()) settings_[kPluginOptionsKey] = {plugin_options, Source::Option};
    for (const auto& [flag, value] : plugin_flags) {
        std::string& words = settings_[kPluginOptionsKey].value;
        words = trimmed((words == kUnsetValue ? "" : words) + option_words(flag, value));
    }
    for (auto at = settings_.begin(); at != settings_.end();)
        at = adapt(at->first, at->second) ? std::next(at) : settings_.erase(at);
}

bool TryConf::adapt(const std::string& key, Given& given) {
    std::string& value = given.value;
    const auto warn = [&](std::string_view text) {
        warnings_.push_back(fmt::format("\"{}\" {}", printable(trimmed(key + ' ' + value)), text));
    };
    if (value == kUnsetValue) return false;
    if (value.empty()) {
        if (given.source == Source::Option && key.find('=') != std::string::npos)
            throw Error("--option takes a line of opensm.conf, such as \"lmc 2\", not \"{}\"",
                        printable(key));
        warn("has no value, and is left out");
        return false;
    }
    if (key == "routing_engine" || key == "event_plugin_name") {
        warn("is left out: -e names the engines, and no other plugin is loaded");
        return false;
    }
    if (std::ranges::count(kConfKeysOfTheHost, key) > 0 || key.starts_with("cc_")) {
        if (given.source == Source::Option) warn("is left out: it has no meaning in the simulation");
        return false;
    }
    if (const auto input = kConfInputs.find(key); input != kConfInputs.end()) {
        const std::filesystem::path path(value);
        std::error_code ignored;
        if (path.is_absolute() && !input->second.empty() && path.filename() == input->second &&
            !exists(path, ignored))
            return false;
        value = absolute_input(key, value);
    } else if (key == kPluginOptionsKey) {
        value = confined(value);
    } else if (const Number flags = Scanner(value).number(); key == "log_flags" && flags) {
        constexpr unsigned kErrorsAndInfo = 0x03;  // the outcome of a sweep is read from these
        value = fmt::format("{:#x}", *flags | kErrorsAndInfo);
    } else if (value != "TRUE" && strcasecmp(value.c_str(), "TRUE") == 0) {
        warn("counts as off, since opensm knows only TRUE in capitals");
    }
    conf_line(key, value);
    return true;
}

// Of an option that is given twice the plugin takes the last, and its own parser tells whether that has
// worked.
std::string TryConf::confined(const std::string& plugin_options) {
    Warnings ignored;
    const Options given = parse_plugin_options(plugin_options, ignored);
    std::string text = plugin_options;
    const auto replace = [&](std::string_view option, const std::string& old_path,
                             const std::string& new_path) {
        if (!old_path.empty()) text += option_words(option, new_path);
        return old_path.empty() ? old_path : new_path;
    };
    const auto input = [&](std::string_view option, const std::string& path) {
        return replace(option, path, path.empty() ? "" : absolute_input(option, path));
    };
    const std::array wanted{input("--engine-file", given.engine_file),
                            input("--drain-file", given.drain_file),
                            input("--jobs-file", given.workload_files.jobs),
                            input("--traffic-file", given.workload_files.traffic),
                            replace("--status-file", given.status_file, "status.json"),
                            replace("--metrics-file", given.metrics_file, "metrics.prom")};
    const Options taken = parse_plugin_options(text, ignored);
    if (std::array{taken.engine_file, taken.drain_file, taken.workload_files.jobs,
                   taken.workload_files.traffic, taken.status_file, taken.metrics_file} != wanted)
        throw Error("the plugin would misread the options \"{}\"; close their quotes",
                    printable(plugin_options));
    engine_file_ = taken.engine_file;
    if (!given.status_file.empty() || !given.metrics_file.empty())
        warnings_.emplace_back(
            "--status-file and --metrics-file are not written, as they may be those of a running subnet "
            "manager");
    return text;
}

std::vector<std::string> TryConf::lines(Source source) const {
    std::vector<std::string> found;
    for (const auto& [key, given] : settings_) {
        if (given.source == source) found.push_back(conf_line(key, given.value));
    }
    return found;
}

void TryConf::review(const std::string& opensm_output, Warnings& warnings) const {
    std::vector<std::string> unknown;
    std::istringstream lines(opensm_output);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t at = line.find("event_plugin_options: "); at != std::string::npos)
            warnings.push_back(line.substr(at));
        const bool is_unknown = line.starts_with(" Unrecognized token");
        const bool is_rejected =
            is_unknown || line.starts_with(" Invalid Cached Option") || line.starts_with("-E- Parsing error");
        if (!is_rejected && !line.starts_with(" Warning: Cached Option")) continue;
        std::string complaint(trimmed(line.substr(0, line.find("Command Line"))));
        std::erase(complaint, '"');
        const auto is_blamed = [&](const auto& setting) {
            return setting.second.source == Source::Option &&
                   (is_unknown ? line.ends_with('"' + setting.first + '"')
                               : has_word(complaint, setting.first));
        };
        if (is_rejected && std::ranges::any_of(settings_, is_blamed))
            throw Error("opensm rejects an --option: {}", printable(complaint));
        if (is_unknown) unknown.push_back(printable(complaint.substr(complaint.find(": ") + 2)));
        if (!is_unknown) warnings.push_back("opensm says of its settings: " + printable(complaint));
    }
    std::sort(unknown.begin(), unknown.end());
    unknown.erase(std::unique(unknown.begin(), unknown.end()), unknown.end());
    if (!unknown.empty())
        warnings.push_back(
            fmt::format("the installed opensm does not know these settings, and ignores them: {}",
                        fmt::join(unknown, ", ")));
}

}  // namespace ibweave
