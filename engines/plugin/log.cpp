#include "engines/plugin/log.h"

#include <fmt/core.h>

namespace ibweave {

void PluginLog::info(const std::string& line) const noexcept {
    osm_log(log_, OSM_LOG_INFO, "ibweave: %s\n", line.c_str());
}

void PluginLog::error(const char* subject, const char* event, const char* reason) const noexcept {
    osm_log(log_, OSM_LOG_ERROR, "ibweave: %s %s: %s\n", subject, event, reason);
}

void PluginLog::standing(const std::vector<std::string>& lines) {
    constexpr std::size_t kMostAtOnce = 500;
    std::size_t fresh = 0;
    for (const std::string& line : lines) {
        if (!told_.contains(line) && ++fresh <= kMostAtOnce) info(line);
    }
    if (fresh > kMostAtOnce)
        info(fmt::format("{} more such lines; `ibweave route` on a capture lists them all",
                         fresh - kMostAtOnce));
    told_ = {lines.begin(), lines.end()};
}

}  // namespace ibweave
