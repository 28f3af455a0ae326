#include "plugin/status_writer.h"

#include <ctime>
#include <filesystem>
#include <utility>

#include "fabric/names.h"
#include "formats/text/output_file.h"
#include "frontend/status_files.h"

namespace ibweave {
namespace {

bool has_unread_signal(osm_opensm_t& osm) {
    cl_spinlock_acquire(&osm.sm.signal_lock);
    const bool is_unread = osm.sm.signal_mask != 0;
    cl_spinlock_release(&osm.sm.signal_lock);
    return is_unread;
}

}  // namespace

StatusWriter::StatusWriter(osm_opensm_t& osm, const PluginLog& log, const Options& options)
    : osm_(osm), log_(log), options_(options) {
    // A standby never routes, and should still show that it runs.
    look_again_in({});
}

void StatusWriter::look_again_in(std::chrono::seconds pause) {
    try {
        if (is_wanted()) alarm_.set(std::chrono::steady_clock::now() + pause);
    } catch (const std::system_error& failure) {
        log_.error("the status", "was not written", failure.what());
    }
}

void StatusWriter::publish(Standing standing) {
    const std::lock_guard lock(mutex_);
    const bool is_news = standing.phase != standing_.phase || standing.since != standing_.since ||
                         standing.refusals != standing_.refusals;
    standing_ = std::move(standing);
    if (!is_news) return;
    ++published_;
    look_again_in({});
}

void StatusWriter::publish(const Status::Control& control) {
    const std::lock_guard lock(mutex_);
    control_ = control;
    ++published_;
    look_again_in({});
}

void StatusWriter::await_files() {
    constexpr std::chrono::seconds kPatience(2);
    std::unique_lock lock(mutex_);
    if (!is_wanted()) return;
    const std::uint64_t wanted = ++published_;
    look_again_in({});
    has_written_.wait_for(lock, kPatience, [&] { return written_ >= wanted; });
}

// A sweeper that hangs between two sweeps raises no event. But it leaves OpenSM's signals to it unread.
void StatusWriter::look() noexcept {
    constexpr std::chrono::seconds kBetweenLooks(10);
    try {
        std::unique_lock lock(mutex_);
        look_again_in(kBetweenLooks);
        const bool is_news = written_ != published_, is_resting = standing_.phase >= Phase::Waiting;
        const std::int64_t was_overdue = overdue_since_;
        if (is_news || !is_resting || !has_unread_signal(osm_)) {
            overdue_since_ = 0;
        } else if (overdue_since_ == 0) {
            overdue_since_ = std::time(nullptr);
        }
        // A handover raises no event either.
        if (osm_.subn.sm_state == IB_SMINFO_STATE_STANDBY || osm_.subn.sm_state == IB_SMINFO_STATE_NOTACTIVE)
            standing_ = {};
        const Time now = std::chrono::steady_clock::now();
        const bool is_due =
            !last_written_ ||
            now + kBetweenLooks > *last_written_ + std::chrono::seconds(Status::kRefreshSeconds);
        if (!is_news && !is_due && was_overdue == overdue_since_) return;

        const std::uint64_t published = published_;
        const Standing standing = standing_;
        const Status::Control control = control_;
        lock.unlock();
        last_written_ = now;
        write_files(standing, control);
        lock.lock();
        written_ = published;
        has_written_.notify_all();
    } catch (const std::exception& failure) {
        log_.error("the status", "was not written", failure.what());
    }
}

void StatusWriter::write_files(const Standing& standing, const Status::Control& control) {
    Status status = composer_.compose(standing, std::chrono::steady_clock::now(), std::time(nullptr));
    status.control = control;
    status.sweep_overdue_since = overdue_since_;
    status.master = osm_.subn.sm_state == IB_SMINFO_STATE_MASTER;
    replace(options_.status_file, status_json(status));
    replace(options_.metrics_file, status_metrics(status));
}

void StatusWriter::replace(const std::string& path, const std::string& text) {
    if (path.empty()) return;
    const auto write = [path, text]() -> std::string {
        try {
            // Opening a pipe could wait for ever.
            if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))
                throw Error("{} is not a regular file; name one", printable(path));
            write_file(path, text);
            return "";
        } catch (const std::runtime_error& reason) {
            return reason.what();
        }
    };
    File& file = files_[path];
    const std::optional<std::string> outcome = file.writing.run(write);
    if (!outcome) last_written_.reset();  // so the next look tries again
    const std::string failure =
        outcome.value_or(printable(path) + " does not answer in time; check its file system");
    if (std::exchange(file.failure, failure) != failure && !failure.empty())
        log_.error("the status", "was not written", failure.c_str());
}

}  // namespace ibweave
