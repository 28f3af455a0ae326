#include "plugin/status_writer.h"

#include <ctime>
#include <filesystem>
#include <utility>

#include "fabric/names.h"
#include "formats/text/output_file.h"

namespace ibweave {

StatusWriter::StatusWriter(const osm_opensm_t& osm, const PluginLog& log, const Options& options)
    : osm_(osm), log_(log), options_(options) {
    // A standby never routes, and should still show that it runs.
    if (is_wanted()) refresh_in(0);
}

void StatusWriter::refresh_in(unsigned seconds) {
    try {
        refresh_.set(std::chrono::steady_clock::now() + std::chrono::seconds(seconds));
    } catch (const std::system_error& failure) {
        log_.error("the status", "is written after sweeps only", failure.what());
    }
}

void StatusWriter::publish(Status status) {
    {
        const std::lock_guard lock(status_mutex_);
        status_ = std::move(status);
    }
    write_files();
}

void StatusWriter::publish_soon(Status status) {
    const std::lock_guard lock(status_mutex_);
    status_ = std::move(status);
    refresh_in(0);
}

void StatusWriter::publish_soon(const Status::Control& control) {
    const std::lock_guard lock(status_mutex_);
    control_ = control;
    if (is_wanted()) refresh_in(0);
}

void StatusWriter::write_files() noexcept {
    try {
        const std::lock_guard writing(files_mutex_);
        Status status;
        {
            const std::lock_guard lock(status_mutex_);
            status = status_;
            status.control = control_;
            refresh_in(Status::kRefreshSeconds);
        }
        status.written = std::time(nullptr);
        status.master = osm_.subn.sm_state == IB_SMINFO_STATE_MASTER;
        replace(options_.status_file, status_json(status));
        replace(options_.metrics_file, status_metrics(status));
    } catch (const std::exception& failure) {
        log_.error("the status", "was not written", failure.what());
    }
}

void StatusWriter::replace(const std::string& path, const std::string& text) {
    if (path.empty()) return;
    std::string failure;
    try {
        // Opening a pipe could wait for ever.
        if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))
            throw Error("{} is not a regular file; name one", printable(path));
        write_file(path, text);
    } catch (const std::runtime_error& reason) {
        failure = reason.what();
    }
    if (std::exchange(failures_[path], failure) != failure && !failure.empty())
        log_.error("the status", "was not written", failure.c_str());
}

}  // namespace ibweave
