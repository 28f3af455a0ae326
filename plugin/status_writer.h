// Keeps the status file and the metrics file fresh, on a thread of its own.
#pragma once

#include <map>

#include "frontend/options.h"
#include "manager/status.h"
#include "plugin/alarm.h"
#include "plugin/errand.h"
#include "plugin/log.h"

namespace ibweave {

class StatusWriter {
public:
    StatusWriter(osm_opensm_t& osm, const PluginLog& log, const Options& options);

    void publish(Standing standing);
    // The controller's part, which the other leaves as it is.
    void publish(const Status::Control& control);
    // Until the files have all that was published, but not for long. One that cannot be written is a line in
    // the log.
    void await_files();

private:
    bool is_wanted() const { return !options_.status_file.empty() || !options_.metrics_file.empty(); }
    void look_again_in(std::chrono::seconds pause);
    void look() noexcept;
    void write_files(const Standing& standing, const Status::Control& control);
    void replace(const std::string& path, const std::string& text);

    osm_opensm_t& osm_;
    const PluginLog& log_;
    const Options& options_;

    std::mutex mutex_;
    std::condition_variable has_written_;
    Standing standing_;
    Status::Control control_;
    std::uint64_t published_ = 0, written_ = 0;  // counts of calls

    // The thread's own.
    std::int64_t overdue_since_ = 0;
    StatusComposer composer_;
    std::optional<Time> last_written_;
    struct File {
        Errand<std::string> writing;  // a hung mount must not keep opensm from ending
        std::string failure;          // the last, so that each is told once
    };
    std::map<std::string, File> files_;  // by path
    Alarm alarm_{[this] { look(); }};
};

}  // namespace ibweave
