#include "plugin/log.h"

#include <fmt/core.h>

namespace ibweave {

void PluginLog::write(const LogLine& line) const noexcept {
    osm_log(log_, line.level, "ibweave: %s\n", line.text.c_str());
}

void PluginLog::error(const char* subject, const char* event, const char* reason) const noexcept {
    osm_log(log_, OSM_LOG_ERROR, "ibweave: %s %s: %s\n", subject, event, reason);
}

void PluginLog::standing(const std::vector<LogLine>& lines) {
    constexpr std::size_t kMostAtOnce = 500;
    std::size_t fresh = 0;
    std::set<std::string> told;
    for (const LogLine& line : lines) {
        if (!told_.contains(line.text) && ++fresh <= kMostAtOnce) write(line);
        told.insert(line.text);
    }
    if (fresh > kMostAtOnce) {
        write({fmt::format("{} more such lines; `ibweave route` on a capture lists them all",
                           fresh - kMostAtOnce)});
    }
    told_ = std::move(told);
}

}  // namespace ibweave
