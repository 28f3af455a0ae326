// The checks of `ibweave doctor`. None changes anything.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ibweave {

enum class Health { Ok, Warning, Problem };

struct Finding {
    std::string check;
    Health health = Health::Ok;
    std::string message;
    std::string remedy{};
};

using Findings = std::vector<Finding>;

// Whether that opensm would find the plugin, or `plugin` if it is given, and accept its version.
Findings check_installation(const std::string& opensm, const std::filesystem::path& plugin);

// Where the distribution's opensm looks for it.
std::filesystem::path usual_opensm_conf();
// Reads the file as OpenSM does. `engines` are the plugin's.
Findings check_opensm_conf(const std::filesystem::path& file, std::span<const std::string_view> engines);

// Each local InfiniBand port's state, VLs and subnet manager.
Findings check_adapters();

}  // namespace ibweave
