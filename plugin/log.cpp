#include "plugin/log.h"

#include <fmt/format.h>

#include <cstdio>

namespace ibweave {

// osm_log overruns its buffer at 4,096 bytes, so all text is cut to fit.
void PluginLog::write(const LogLine& line) const noexcept {
    osm_log(log_, line.is_error ? OSM_LOG_ERROR : OSM_LOG_INFO, "ibweave: %.3000s\n", line.text.c_str());
}

void PluginLog::error(const char* subject, const char* event, const char* reason) const noexcept {
    osm_log(log_, OSM_LOG_ERROR, "ibweave: %.100s %.100s: %.3000s\n", subject, event, reason);
}

void PluginLog::flush() const noexcept {
    cl_spinlock_acquire(&log_->lock);
    if (log_->out_port != nullptr) std::fflush(log_->out_port);
    cl_spinlock_release(&log_->lock);
}

void PluginLog::once(const LogLine& line) {
    if (told_once_.insert(line.text).second) write(line);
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
