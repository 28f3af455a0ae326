// opensm.conf, read as OpenSM reads it: a key and its value to a line, and letter case counts.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ibweave {

inline constexpr std::string_view kUnsetValue = "(null)";
// What `routing_engine` takes without a plugin.
inline constexpr std::string_view kOpensmEngines[]{"minhop", "updn",   "dnup", "ftree",      "dor", "sssp",
                                                   "lash",   "dfsssp", "nue",  "torus-2QoS", "file"};
inline constexpr std::string_view kNoFallback = "no_fallback";

struct ConfSetting {
    std::string key;
    std::string value;  // without its comment, and without quotes round the whole
};

// Nothing for a blank line or a comment.
std::optional<ConfSetting> scan_conf_setting(std::string_view line);

// In order; the last one for a key counts. Throws Error.
std::vector<ConfSetting> read_opensm_conf(const std::filesystem::path& file);

struct Unguardable {
    std::string reason, remedy;
};

// Why --guard cannot stage the tables of this engine of OpenSM's. Nothing if it can.
std::optional<Unguardable> why_unguardable(std::string_view engine, bool has_sls, bool nue_has_one_vl);

}  // namespace ibweave
