#include "plugin/file_watch.h"

#include <sys/stat.h>

#include "manager/preview.h"
#include "plugin/requests.h"

namespace ibweave {
namespace {

constexpr std::chrono::milliseconds kBetweenStamps(500);

// Not by inotify, which misses what other hosts write to a shared file system.
std::string stamp_of(const std::vector<std::string>& paths) {
    std::string stamp;
    for (const std::string& path : paths) {
        struct stat file {};
        stat(path.c_str(), &file);
        stamp +=
            fmt::format("{} {} {}.{};", file.st_ino, file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
    }
    return stamp;
}

}  // namespace

FileWatch::FileWatch(osm_opensm_t& osm, const Options& options, StatusBoard& board)
    : osm_(osm),
      board_(board),
      paths_{options.drain_file, options.workload_files.jobs, options.workload_files.traffic} {
    std::erase(paths_, "");
}

std::function<void()> FileWatch::before_reading() {
    if (!paths_.empty()) alarm_.set(std::chrono::steady_clock::now() + kBetweenStamps);
    return [paths = paths_, stamps = stamps_] {
        std::string stamp = stamp_of(paths);
        const std::lock_guard lock(stamps->mutex);
        stamps->as_read = std::move(stamp);
    };
}

// A file that is being written is left alone until it has stood still for one look.
void FileWatch::look() noexcept {
    try {
        alarm_.set(std::chrono::steady_clock::now() + kBetweenStamps);
        const std::optional<std::string> seen = looking_.run([paths = paths_] { return stamp_of(paths); });
        if (std::exchange(last_seen_, seen) != seen || !seen) return;
        const std::lock_guard lock(stamps_->mutex);
        if (!stamps_->as_read || stamps_->as_read == seen || !why_no_orders(board_.standing()).empty())
            return;
        stamps_->as_read.reset();
        ask_for_routing(osm_);
    } catch (const std::exception&) {
        return;  // the next look tries again
    }
}

}  // namespace ibweave
