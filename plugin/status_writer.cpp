#include "plugin/status_writer.h"

#include <utility>

#include "fabric/names.h"
#include "formats/text/output_file.h"
#include "frontend/manager_files.h"
#include "frontend/status_files.h"
#include "inputs/json_text.h"

namespace ibweave {
namespace {

std::optional<std::filesystem::file_time_type> time_of(const std::string& path) {
    std::error_code failure;
    const std::filesystem::file_time_type time = std::filesystem::last_write_time(path, failure);
    return failure ? std::nullopt : std::optional(time);
}

}  // namespace

StatusWriter::StatusWriter(osm_opensm_t& osm, const PluginLog& log, const Options& options,
                           StatusBoard& board)
    : osm_(osm), log_(log), options_(options), board_(board) {
    board.tell_news_to([this] { look_again_in({}); });
    // A standby never routes, and should still show that it runs.
    look_again_in({});
}

void StatusWriter::look_again_in(std::chrono::milliseconds pause) {
    try {
        if (is_wanted()) alarm_.set(std::chrono::steady_clock::now() + pause);
    } catch (const std::system_error& failure) {
        log_.error("the status", "was not written", failure.what());
    }
}

void StatusWriter::await_files() {
    constexpr std::chrono::seconds kPatience(2);
    if (!is_wanted()) return;
    std::unique_lock lock(mutex_);
    const std::uint64_t wanted = ++awaited_;
    look_again_in({});
    has_written_.wait_for(lock, kPatience, [&] { return served_ >= wanted; });
}

void StatusWriter::look() noexcept {
    constexpr std::chrono::milliseconds kBetweenLooks(200);
    try {
        look_again_in(kBetweenLooks);
        if (osm_.subn.sm_port_guid == 0) return;
        std::unique_lock lock(mutex_);
        const std::uint64_t awaited = awaited_;
        const bool is_awaited = awaited != served_;
        lock.unlock();
        const Time now = std::chrono::steady_clock::now();
        const std::uint64_t news = board_.look_round();
        const bool is_due =
            !last_written_ ||
            now + kBetweenLooks > *last_written_ + std::chrono::seconds(Status::kRefreshSeconds);
        if (std::exchange(news_, news) == news && !is_awaited && !is_due) return;

        last_written_ = now;
        const Status status = board_.status();
        replace(options_.status_file, json_text(status_json(status), 2) + '\n');
        replace(options_.metrics_file, status_metrics(status));
        lock.lock();
        served_ = awaited;
        has_written_.notify_all();
    } catch (const std::exception& failure) {
        log_.error("the status", "was not written", failure.what());
    }
}

void StatusWriter::replace(const std::string& pattern, const std::string& text) {
    if (pattern.empty()) return;
    const std::string path = with_port_guid(pattern, guid_from(osm_.subn.sm_port_guid));
    const auto write = [path, text] {
        Writing writing{"", time_of(path)};
        try {
            // Opening a pipe could wait for ever.
            if (std::filesystem::exists(path) && !std::filesystem::is_regular_file(path))
                throw Error("{} is not a regular file; name one", printable(path));
            write_file(path, text);
            writing.left = time_of(path);
        } catch (const std::runtime_error& reason) {
            writing.failure = reason.what();
        }
        return writing;
    };
    File& file = files_[path];
    const std::optional<Writing> outcome = file.writing.run(write);
    if (!outcome) last_written_.reset();  // so the next look tries again
    const Writing before = std::exchange(
        file.last,
        outcome.value_or(Writing{printable(path) + " does not answer in time; check its file system"}));
    if (before.failure != file.last.failure && !file.last.failure.empty())
        log_.error("the status", "was not written", file.last.failure.c_str());
    if (!before.left || !file.last.found || before.left == file.last.found) return;
    const std::string warning = fmt::format(
        "another process writes {} too; with an opensm for each port, put %g, the port's GUID, in its name",
        printable(path));
    if (board_.warn(warning)) log_.write({"warning: " + warning, true});
}

}  // namespace ibweave
