#pragma once

#include <set>
#include <string>
#include <vector>

#include "manager/events.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// Lines in OpenSM's log, each starting with "ibweave: ".
class PluginLog {
public:
    explicit PluginLog(osm_log_t& log) : log_(&log) {}

    void write(const LogLine& line) const noexcept;
    // Allocates nothing, so it can report a failed allocation.
    void error(const char* subject, const char* event, const char* reason) const noexcept;
    // OpenSM flushes only errors by itself.
    void flush() const noexcept;
    void once(const LogLine& line);
    // Logs the lines that the last call did not have, so that a lasting condition is told once.
    void standing(const std::vector<LogLine>& lines);

private:
    osm_log_t* log_;
    std::set<std::string> told_, told_once_;
};

}  // namespace ibweave
