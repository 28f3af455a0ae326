#include <cstring>
#include <fstream>
#include <sstream>

#include "base/error.h"
#include "fabric/names.h"
#include "live/checkup.h"
#include "process/process.h"

namespace ibweave {
namespace {

constexpr const char* kPluginLibrary = "libibweave.so";
constexpr Seconds kOpensmPatience{20};

// The first "OpenSM 3.3.23" or the like that is followed by `end`.
std::string version_in(std::string_view text, char end) {
    constexpr std::string_view kStart = "OpenSM ";
    for (std::size_t at = text.find(kStart); at != std::string_view::npos; at = text.find(kStart, at + 1)) {
        const std::string_view candidate = text.substr(at, text.find(end, at) - at);
        const std::string_view number = candidate.substr(kStart.size());
        if (number.find_first_of("0123456789") == 0 && number.find(' ') == std::string_view::npos)
            return printable(candidate);
    }
    return "";
}

// Read from the file's bytes, since the plugin loads only inside opensm. Empty if the file is no plugin.
std::string plugin_version(const std::filesystem::path& plugin) {
    constexpr std::uintmax_t kLargestPlugin = 512 << 20;
    std::error_code ignored;
    if (!is_regular_file(plugin, ignored) || file_size(plugin, ignored) > kLargestPlugin) return "";
    std::ostringstream content;
    content << std::ifstream(plugin, std::ios::binary).rdbuf();
    const std::string bytes = content.str();
    return bytes.find("osm_event_plugin") == std::string::npos ? "" : version_in(bytes, '\0');
}

// Asks the loader where it would find the plugin for that program. Neither of the two is run.
std::filesystem::path plugin_found_by(const std::filesystem::path& opensm, bool with_library_path) {
    Invocation trace{{opensm, "--version"},
                     {{"LD_TRACE_LOADED_OBJECTS", "1"}, {"LD_PRELOAD", kPluginLibrary}}};
    std::string& library_path = trace.environment["LD_LIBRARY_PATH"];
    const char* inherited = with_library_path ? std::getenv("LD_LIBRARY_PATH") : nullptr;
    std::istringstream folders(inherited == nullptr ? "" : inherited);
    for (std::string folder; std::getline(folders, folder, ':');) {
        // The child works in another folder.
        library_path +=
            (library_path.empty() ? "" : ":") + (std::filesystem::current_path() / folder).string();
    }
    const ScratchFolder scratch;
    const std::string libraries = Process(trace, scratch).finish(kOpensmPatience).output;
    const std::string start = fmt::format("\t{} => /", kPluginLibrary);
    const std::size_t at = libraries.find(start);
    if (at == std::string::npos) return {};
    const std::size_t first = at + start.size() - 1;
    return libraries.substr(first, libraries.find(" (0x", first) - first);
}

CheckResult version_finding(const std::filesystem::path& plugin, const std::string& installed) {
    const std::string name = printable(plugin.string());
    const std::string built_for = plugin_version(plugin);
    if (built_for.empty()) {
        return {"plugin version", Health::Problem, name + " cannot be read, or is not an OpenSM plugin",
                "install the plugin again"};
    }
    if (built_for == installed)
        return {"plugin version", Health::Ok, fmt::format("{} is built for {}", name, built_for)};
    return {"plugin version", Health::Problem,
            fmt::format("{} is built for {}, so {} will not load it", name, built_for, installed),
            "build the plugin against this OpenSM's headers: install its development package, or give its "
            "prefix to cmake as -DIBWEAVE_OPENSM_PREFIX"};
}

void check_plugin(const std::filesystem::path& opensm, const std::string& version,
                  const std::filesystem::path& given, CheckResults& findings) {
    const std::filesystem::path found = plugin_found_by(opensm, true);
    const std::string found_name = printable(found.string());
    const std::string remedy = "install the plugin's package, or run `cmake --install build` and `ldconfig`";
    std::error_code ignored;
    if (found.empty()) {
        findings.push_back({"plugin path", given.empty() ? Health::Problem : Health::Warning,
                            fmt::format("{} is not on opensm's library search path", kPluginLibrary),
                            remedy});
    } else if (!given.empty() && !equivalent(found, given, ignored)) {
        findings.push_back({"plugin path", Health::Warning,
                            fmt::format("opensm would load {}, not the file given", found_name), remedy});
    } else if (plugin_found_by(opensm, false) != found) {
        findings.push_back(
            {"plugin path", Health::Warning,
             fmt::format("opensm finds {} only through LD_LIBRARY_PATH, which its service may lack",
                         found_name),
             remedy});
    } else {
        findings.push_back({"plugin path", Health::Ok, "opensm finds " + found_name});
    }
    if (!given.empty() || !found.empty())
        findings.push_back(version_finding(given.empty() ? found : given, version));
}

}  // namespace

CheckResults check_installation(const std::string& opensm, const std::filesystem::path& plugin) {
    std::filesystem::path program;
    std::string version;
    try {
        program = find_program(opensm);
        const ScratchFolder scratch;
        version = version_in(Process({{program, "--version"}}, scratch).finish(kOpensmPatience).output, '\n');
    } catch (const Error& error) {
        if (!program.empty())
            return {{"opensm", Health::Problem, error.what(), "name the program with --opensm"}};
    }
    if (version.empty()) {
        return {{"opensm", Health::Problem,
                 fmt::format("found no {} that tells its version", printable(opensm)),
                 "run this on the subnet manager's host, or name the program with --opensm"}};
    }
    const std::string identity = fmt::format("{} is {}", printable(program.string()), version);
    if (!version.starts_with("OpenSM 3.")) {
        return {
            {"opensm", Health::Problem, identity + ", a vendor's fork that cannot load the plugin",
             "give its `file` engine our tables with `ibweave follow`, or use the distribution's opensm"}};
    }
    if (strverscmp(version.c_str(), "OpenSM 3.3.23") < 0) {
        return {{"opensm", Health::Problem, identity + ", which takes no routing engines from plugins",
                 "install OpenSM 3.3.23 or later"}};
    }
    CheckResults findings{{"opensm", Health::Ok, identity}};
    check_plugin(program, version, plugin, findings);
    return findings;
}

}  // namespace ibweave
