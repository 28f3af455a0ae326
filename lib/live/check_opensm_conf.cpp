#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

#include "fabric/names.h"
#include "formats/contents.h"
#include "formats/opensm_conf.h"
#include "formats/text/line_reader.h"
#include "live/checkup.h"

namespace ibweave {
namespace {

using Words = std::vector<std::string>;
using Settings = std::map<std::string, std::string>;

constexpr std::string_view kEnginesThatGainFromQos[]{"weave", "kns", "dragonfly", "hyperx"};

constexpr std::string_view kEnginesThatNeedSls[]{"lash", "dfsssp", "torus-2QoS"};

template <class Names>
bool is_among(const Names& names, std::string_view name) {
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

Settings read_settings(const std::filesystem::path& file) {
    Settings settings;
    for (const auto& [key, value] : read_opensm_conf(file)) settings[key] = value == kUnsetValue ? "" : value;
    return settings;
}

Words words_of(std::string text, char separator) {
    std::replace(text.begin(), text.end(), separator, ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

// As OpenSM splits them: only the first may end in a comma.
Words plugin_names(std::string text) {
    text.erase(0, text.find_first_not_of(", \t"));
    if (const std::size_t end = text.find_first_of(", \t"); end != std::string::npos) text[end] = ' ';
    return words_of(std::move(text), ' ');
}

class ConfCheck {
public:
    ConfCheck(Settings settings, const PluginFacts& plugin)
        : settings_(std::move(settings)),
          engines_(plugin.engines.begin(), plugin.engines.end()),
          listed_(words_of(settings_["routing_engine"], ',')),
          options_(plugin.read_options(settings_["event_plugin_options"])) {
        if (!options_.outside_engine.empty()) engines_.push_back(options_.outside_engine);
    }

    CheckResults findings() {
        CheckResults all{plugin_name(), routing_engine()};
        if (has_an_engine_of_ours()) all.insert(all.end(), {fallback(), qos()});
        add_traps(all);
        add_options(all);
        std::vector<OptionsReading::Path> paths = options_.paths;
        for (const char* key :
             {"root_guid_file", "cn_guid_file", "io_guid_file", "guid_routing_order_file", "lfts_file"})
            paths.push_back({key, settings_[key]});
        if (const std::string& folder = settings_["dump_files_dir"]; !folder.empty())
            paths.push_back({"dump_files_dir", std::filesystem::path(folder) / kStateName, true});
        std::ranges::move(check_paths(paths, selinux_enforces()), std::back_inserter(all));
        return all;
    }

private:
    std::string stated(const std::string& key) {
        return settings_[key].empty() ? "is not set" : fmt::format("is \"{}\"", printable(settings_[key]));
    }

    CheckResult plugin_name() {
        const char* key = "event_plugin_name";
        if (is_among(plugin_names(settings_[key]), "ibweave")) return {key, Health::Ok, "loads ibweave"};
        if (const Words meant = words_of(settings_[key], ','); is_among(meant, "ibweave"))
            return {key, Health::Problem,
                    stated(key) + ", but opensm takes a comma only after the first name",
                    fmt::format("set `{} {}`", key, printable(fmt::to_string(fmt::join(meant, " "))))};
        return {key, Health::Problem, stated(key) + ", so opensm does not load ibweave",
                fmt::format("set `{} {}{}ibweave`", key, printable(settings_[key]),
                            settings_[key].empty() ? "" : " ")};
    }

    bool has_an_engine_of_ours() const {
        return std::ranges::any_of(listed_,
                                   [&](const std::string& name) { return is_among(engines_, name); });
    }

    std::optional<Unguardable> obstacle_to_guarding(const std::string& name) {
        const std::string& lanes = settings_["nue_max_num_vls"];
        return why_unguardable(name, is_among(kEnginesThatNeedSls, name),
                               settings_["qos"] != "TRUE" || lanes.empty() || lanes == "1");
    }

    CheckResult routing_engine() {
        const char* key = "routing_engine";
        const std::string remedy =
            fmt::format("set `{} weave,no_fallback`, or use another of {}", key, fmt::join(engines_, ", "));
        for (const std::string& name : listed_) {
            if (is_among(engines_, name) || is_among(kOpensmEngines, name) || name == kNoFallback) continue;
            return {key, Health::Problem,
                    fmt::format("\"{}\" is an engine of neither ibweave nor OpenSM", printable(name)),
                    remedy};
        }
        for (const std::string& name : listed_) {
            if (const std::optional<Unguardable> why = obstacle_to_guarding(name); why && options_.guards)
                return {key, Health::Problem, why->reason, why->remedy};
        }
        if (!has_an_engine_of_ours() && options_.guards)
            return {key, Health::Ok, stated(key) + ", and ibweave guards that engine"};
        if (!has_an_engine_of_ours())
            return {key, Health::Warning,
                    stated(key) + ", so no engine of ibweave's routes, and it only observes",
                    "for the next step, " + remedy};
        for (const std::string& name : listed_) {
            if (is_among(engines_, name) || name == kNoFallback || options_.guards) continue;
            return {key, Health::Warning,
                    fmt::format("also lists {}, whose tables go out before ibweave has verified them", name),
                    remedy};
        }
        return {key, Health::Ok, stated(key)};
    }

    CheckResult fallback() const {
        if (is_among(listed_, kNoFallback)) return {"no_fallback", Health::Ok, "minhop cannot take over"};
        return {"no_fallback", Health::Problem,
                "is missing, so minhop, which can deadlock, takes over if the plugin does not load",
                "end the routing_engine list with `,no_fallback`"};
    }

    // All plugins share the options, so with a second plugin a word that we cannot use may be right.
    void add_options(CheckResults& all) {
        const std::string key = "event_plugin_options";
        const bool is_shared = plugin_names(settings_["event_plugin_name"]).size() > 1;
        for (std::string_view complaint : options_.complaints) {
            if (complaint.starts_with(key + ": ")) complaint.remove_prefix(key.size() + 2);
            all.push_back({key, is_shared ? Health::Warning : Health::Problem, std::string(complaint),
                           "use the options that `man ibweave-engines` lists"});
        }
        if (options_.complaints.empty()) all.push_back({key, Health::Ok, stated(key)});
    }

    void add_traps(CheckResults& all) {
        const char* key = "sweep_on_trap";
        if (settings_[key].empty() || settings_[key] == "TRUE") return;
        all.push_back({key, Health::Warning,
                       stated(key) + ", so a fault is not healed until a sweep finds it",
                       "set `sweep_on_trap TRUE`"});
    }

    // What cannot work without qos; empty if nothing.
    std::string path_sl_user() const {
        if (options_.spreads_paths) return *options_.spreads_paths ? "--lanes" : "";
        return is_among(listed_, "path2sl") ? "path2sl" : "";
    }

    CheckResult qos() {
        const std::string& value = settings_["qos"];
        if (value == "TRUE") return {"qos", Health::Ok, "is on, so the engine can use several VLs"};
        const std::string off = value.empty() || value == "FALSE"
                                    ? "is off"
                                    : stated("qos") + ", and opensm takes all but TRUE for off";
        if (const std::string user = path_sl_user(); !user.empty()) {
            return {"qos", Health::Problem, fmt::format("{}, so {} keeps all traffic on one lane", off, user),
                    "set `qos TRUE`"};
        }
        if (off != "is off") return {"qos", Health::Warning, off, "set `qos TRUE` or `qos FALSE`"};
        for (const std::string& name : listed_) {
            if (!is_among(kEnginesThatGainFromQos, name)) continue;
            return {"qos", Health::Ok,
                    fmt::format("is off; {} is safe so, and may balance better with `qos TRUE`", name)};
        }
        return {"qos", Health::Ok, "is off, and nothing here needs it"};
    }

    Settings settings_;
    std::vector<std::string_view> engines_;
    Words listed_;
    OptionsReading options_;
};

bool starts_with_byte_order_mark(const std::filesystem::path& file) {
    std::string first_word;
    std::ifstream(file) >> first_word;
    return first_word.starts_with("\xEF\xBB\xBF") && first_word.size() > 3 && first_word[3] != '#';
}

}  // namespace

std::filesystem::path usual_opensm_conf() {
    std::error_code ignored;
    const std::filesystem::path debian = "/etc/opensm/opensm.conf";
    const std::filesystem::path red_hat = "/etc/rdma/opensm.conf";
    return !exists(debian, ignored) && exists(red_hat, ignored) ? red_hat : debian;
}

CheckResults check_opensm_conf(const std::filesystem::path& file, const PluginFacts& plugin) {
    Settings settings;
    try {
        settings = read_settings(file);
    } catch (const Error& error) {
        return {{"opensm.conf", Health::Problem, error.what(),
                 "name it with --config, or create it with the lines `event_plugin_name ibweave` and "
                 "`routing_engine weave,no_fallback`"}};
    }
    CheckResults findings = ConfCheck(std::move(settings), plugin).findings();
    CheckResult first{"opensm.conf", Health::Ok, file_name(file)};
    if (starts_with_byte_order_mark(file)) {
        first = {first.check, Health::Problem,
                 first.message + " starts with a byte-order mark, which hides its first line from opensm",
                 "save it without one"};
    }
    findings.insert(findings.begin(), first);
    return findings;
}

}  // namespace ibweave
