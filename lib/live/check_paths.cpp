#include <fmt/format.h>

#include <fstream>

#include "base/printable.h"
#include "formats/opensm_cache.h"
#include "live/checkup.h"

namespace ibweave {
namespace {

std::optional<CheckResult> fault_of(const OptionsReading::Path& given) {
    const std::filesystem::path path = given.path, folder = path.has_parent_path() ? path.parent_path() : ".";
    const std::string name = printable(given.path);
    std::error_code ignored;
    if (is_directory(path, ignored))
        return CheckResult{given.option, Health::Problem, name + " is a folder", "name a file"};
    if (given.is_written && !is_directory(folder, ignored))
        return CheckResult{given.option, Health::Problem,
                           fmt::format("{} cannot be written, since its folder does not exist", name),
                           "create the folder, or correct the path"};
    if (!given.is_written && !exists(path, ignored))
        return CheckResult{given.option, Health::Problem, name + " does not exist",
                           "create it, empty if need be, or correct the path"};
    if (path.is_relative())
        return CheckResult{given.option, Health::Warning,
                           name + " counts from the folder in which opensm is started",
                           "give the whole path"};
    return std::nullopt;
}

// Fedora's policy lets opensm use its cache, its configuration and its logs.
bool is_open_to_opensm(const OptionsReading::Path& given) {
    return given.path.starts_with(opensm_cache_folder().string()) ||
           (!given.is_written && given.path.starts_with("/etc/"));
}

}  // namespace

bool selinux_enforces() {
    return std::ifstream("/sys/fs/selinux/enforce").get() == '1';
}

CheckResults check_paths(const std::vector<OptionsReading::Path>& paths, bool is_under_selinux) {
    CheckResults findings;
    for (const OptionsReading::Path& given : paths) {
        if (given.path.empty()) continue;
        findings.push_back(
            fault_of(given).value_or(CheckResult{given.option, Health::Ok, printable(given.path)}));
        if (is_under_selinux && !is_open_to_opensm(given))
            findings.push_back({given.option, Health::Warning,
                                "SELinux enforces, and may keep opensm from " + printable(given.path),
                                "use a path in " + printable(opensm_cache_folder().string())});
    }
    return findings;
}

}  // namespace ibweave
