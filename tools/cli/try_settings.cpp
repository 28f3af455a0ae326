#include "tools/cli/try_settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <iomanip>
#include <sstream>

#include "engines/registry.h"
#include "fabric/error.h"
#include "fabric/names.h"
#include "testbed/trial.h"

namespace ibweave {
namespace {

constexpr std::array kBuiltInEngines{"minhop", "updn",   "dnup", "ftree",      "dor", "sssp",
                                     "lash",   "dfsssp", "nue",  "torus-2QoS", "file"};

// Their freedom from deadlock rests on SL2VL tables, which opensm programs only with qos.
bool needs_qos(const std::string& engine) {
    return engine == "dfsssp" || engine == "lash" || engine == "torus-2QoS";
}

// opensm works in a folder of its own.
std::string absolute_input(const std::string& path) {
    if (!std::filesystem::exists(path)) throw Error("{}: no such file; check the path", printable(path));
    return std::filesystem::absolute(path);
}

std::string with_absolute_files(const std::string& flags) {
    std::istringstream in(flags);
    std::ostringstream out;
    bool is_file = false;
    for (std::string word; in >> std::quoted(word);) {
        if (const std::size_t at = word.find("-file="); word.starts_with("--") && at != std::string::npos) {
            out << ' ' << word.substr(0, at) << "-file";
            word = word.substr(word.find('=') + 1);
            is_file = true;
        }
        if (is_file) word = absolute_input(word);
        out << ' ';
        word.find(' ') == std::string::npos ? out << word : out << std::quoted(word);
        is_file = word.starts_with("--") && word.ends_with("-file");
    }
    return out.str();
}

std::string with_absolute_file(const std::string& line) {
    std::istringstream in(line);
    std::string key;
    std::string value;
    if (!std::getline(in >> key >> std::ws, value)) {
        throw Error("--option takes a line of opensm.conf, such as \"lmc 2\", not \"{}\"", printable(line));
    }
    if (key == "routing_engine" || key == "event_plugin_name") {
        throw Error("`try` sets {} itself; name the engines with -e", key);
    }
    const bool names_file = value != "(null)" && (key.ends_with("_file") || key == "torus_config");
    return key + ' ' + (names_file ? absolute_input(value) : value);
}

std::string checked(std::string line) {
    require_conf_line(line);
    if (line.find('#') != std::string::npos) {
        throw Error("opensm would take the # in \"{}\" for the start of a comment; leave it out",
                    printable(line));
    }
    return line;
}

}  // namespace

std::vector<std::string> triable_engines() {
    std::vector<std::string> names(engine_names().begin(), engine_names().end());
    names.insert(names.end(), kBuiltInEngines.begin(), kBuiltInEngines.end());
    return names;
}

bool is_our_engine(const std::string& engine) {
    return std::count(engine_names().begin(), engine_names().end(), engine) > 0;
}

TrySettings::TrySettings(const TryOptions& options, const Fabric& fabric) : options_(options) {
    for (std::string& line : options_.conf_lines) line = checked(with_absolute_file(checked(line)));
    if (!options.plugin_options.empty()) {
        options_.conf_lines.push_back(
            checked("event_plugin_options" + with_absolute_files(options.plugin_options)));
    }
    for (const EndpointId host : fabric.hosts()) {
        lmc_ = std::max<unsigned>(lmc_, std::bit_width(fabric.endpoints()[host].lid_count / 2));
    }
}

OpensmSettings TrySettings::for_engine(const std::string& engine) const {
    const std::vector<std::string> known = triable_engines();
    if (std::count(known.begin(), known.end(), engine) == 0) {
        throw Error("there is no engine \"{}\"; choose from {}", printable(engine), fmt::join(known, ", "));
    }
    const auto names_tables = [](const std::string& line) { return line.starts_with("lfts_file "); };
    if (engine == "file" && std::ranges::none_of(options_.conf_lines, names_tables)) {
        throw Error("without tables the engine `file` is minhop; give --option 'lfts_file FILE'");
    }
    OpensmSettings settings{
        .options = {fmt::format("routing_engine {},no_fallback", engine), fmt::format("lmc {}", lmc_)},
        .timeout = Seconds{options_.timeout}};
    if (options_.qos || needs_qos(engine)) settings.options.emplace_back("qos TRUE");
    if (options_.qos) settings.options.emplace_back("nue_max_num_vls 0");  // all of them, as the others get
    settings.options.insert(settings.options.end(), options_.conf_lines.begin(), options_.conf_lines.end());
    if (is_our_engine(engine)) {
        settings.plugins = {options_.plugin.empty() ? find_plugin("libibweave.so")
                                                    : std::filesystem::path(options_.plugin)};
    }
    return settings;
}

}  // namespace ibweave
