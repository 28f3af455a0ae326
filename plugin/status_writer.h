// Keeps the status file and the metrics file fresh, on a thread of its own.
#pragma once

#include <filesystem>
#include <map>

#include "frontend/errand.h"
#include "frontend/options.h"
#include "plugin/alarm.h"
#include "plugin/log.h"
#include "plugin/status_board.h"

namespace ibweave {

class StatusWriter {
public:
    StatusWriter(osm_opensm_t& osm, const PluginLog& log, const Options& options, StatusBoard& board);

    // Until the files have all that was published, but not for long. One that cannot be written is a line in
    // the log.
    void await_files();

private:
    struct Writing {
        std::string failure{};
        std::optional<std::filesystem::file_time_type> found{}, left{};  // the file's times before and after
    };
    struct File {
        Errand<Writing> writing;  // a hung mount must not keep opensm from ending
        Writing last;             // so that each failure is told once
    };

    bool is_wanted() const { return !options_.status_file.empty() || !options_.metrics_file.empty(); }
    void look_again_in(std::chrono::milliseconds pause);
    void look() noexcept;
    void replace(const std::string& pattern, const std::string& text);

    osm_opensm_t& osm_;
    const PluginLog& log_;
    const Options& options_;
    StatusBoard& board_;

    std::mutex mutex_;
    std::condition_variable has_written_;
    std::uint64_t awaited_ = 0, served_ = 0;  // counts of calls

    // The thread's own.
    std::uint64_t news_ = 0;
    std::optional<Time> last_written_;
    std::map<std::string, File> files_;  // by path
    Alarm alarm_{[this] { look(); }};
};

}  // namespace ibweave
