// The checks of `ibweave doctor`. None changes anything.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ibweave {

enum class Health { Ok, Warning, Problem };

struct CheckResult {
    std::string check;
    Health health = Health::Ok;
    std::string message;
    std::string remedy{};
};

using CheckResults = std::vector<CheckResult>;

// Whether that opensm would find the plugin, or `plugin` if it is given, and accept its version.
CheckResults check_installation(const std::string& opensm, const std::filesystem::path& plugin);

// What the plugin makes of event_plugin_options.
struct OptionsReading {
    std::optional<bool> spreads_paths{};  // unset: the engine's own choice
    std::string_view outside_engine{};    // of --engine-file
    std::vector<std::string> complaints{};
    struct Path {
        std::string option, path;
        bool is_written = false;
    };
    std::vector<Path> paths{};
    bool guards = false;
};

struct PluginFacts {
    std::span<const std::string_view> engines;
    OptionsReading (*read_options)(const std::string& text);
};

// Where the distribution's opensm looks for it.
std::filesystem::path usual_opensm_conf();
// Reads the file as OpenSM does.
CheckResults check_opensm_conf(const std::filesystem::path& file, const PluginFacts& plugin);

// Whether the files that it reads are there, and the folders of those that it writes.
CheckResults check_paths(const std::vector<OptionsReading::Path>& paths, bool is_under_selinux);
bool selinux_enforces();

// Each local InfiniBand port's state, VLs and subnet manager.
CheckResults check_adapters();

}  // namespace ibweave
