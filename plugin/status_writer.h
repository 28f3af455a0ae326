// Keeps the status file and the metrics file fresh.
#pragma once

#include <map>

#include "frontend/options.h"
#include "frontend/status.h"
#include "plugin/alarm.h"
#include "plugin/log.h"

namespace ibweave {

class StatusWriter {
public:
    StatusWriter(const osm_opensm_t& osm, const PluginLog& log, const Options& options);

    bool is_wanted() const { return !options_.status_file.empty() || !options_.metrics_file.empty(); }
    // Writes the files now. One that cannot be written is a line in the log.
    void publish(Status status);
    // The same from a thread of its own, for a caller that has OpenSM's lock.
    void publish_soon(Status status);
    // The controller's part, which the others leave as it is.
    void publish_soon(const Status::Control& control);

private:
    void refresh_in(unsigned seconds);
    void write_files() noexcept;
    void replace(const std::string& path, const std::string& text);

    const osm_opensm_t& osm_;
    const PluginLog& log_;
    const Options& options_;
    std::mutex status_mutex_, files_mutex_;
    Status status_;
    Status::Control control_;
    std::map<std::string, std::string> failures_;  // by path, so that each is told once
    Alarm refresh_{[this] { write_files(); }};
};

}  // namespace ibweave
