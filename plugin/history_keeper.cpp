#include "plugin/history_keeper.h"

#include <ctime>

#include "formats/text/output_file.h"
#include "frontend/history_file.h"
#include "frontend/manager_files.h"
#include "frontend/read_files.h"
#include "inputs/json_text.h"

namespace ibweave {
namespace {

ChangeRecord with_cause(command::Record record) {
    ChangeRecord& change = record.change;
    if (change.cause.empty() && record.before && record.after)
        change.cause = fabric_change_words(record.before->fabric, record.after->fabric);
    if (change.cause.empty() && record.before && record.before->routing.is_intermediate)
        change.cause = "went on from the last change";
    if (change.cause.empty()) change.cause = "routed the same fabric again";
    return std::move(change);
}

}  // namespace

HistoryKeeper::~HistoryKeeper() {
    alarm_.reset();
    if (!queue_.empty()) catch_up();
}

void HistoryKeeper::add(command::Record record) {
    // A healing has its routes for management and its multicast trees still to send.
    const std::chrono::milliseconds delay(record.change.healing_seconds ? 200 : 0);
    if (record.change.time == 0) record.change.time = std::time(nullptr);
    const std::lock_guard lock(queue_mutex_);
    if (queue_.empty() || delay.count() == 0) alarm_->set(std::chrono::steady_clock::now() + delay);
    queue_.push_back(std::move(record));
}

std::vector<ChangeRecord> HistoryKeeper::all() {
    catch_up();
    const std::lock_guard lock(mutex_);
    return changes_;
}

void HistoryKeeper::read_file() {
    const std::filesystem::path path = manager_file(guid_from(osm_.subn.sm_port_guid), kHistoryEnding);
    const std::optional<StateFile> file =
        reading_.run([path] { return read_state_file(path); }).value_or(std::nullopt);
    try {
        if (file) changes_ = history_in(file->text, file->source);
    } catch (const Error& failure) {
        log_.error("the history", "begins anew", failure.what());
    }
}

void HistoryKeeper::write_file() {
    const auto write = [path = manager_file(guid_from(osm_.subn.sm_port_guid), kHistoryEnding),
                        text = json_text(history_json(changes_))] {
        return ibweave::write_file(path, text + '\n'), true;
    };
    if (!writing_.run(write)) throw Error("OpenSM's cache does not answer in time; check its file system");
    has_failed_ = false;
}

void HistoryKeeper::catch_up() noexcept {
    const std::lock_guard lock(mutex_);
    try {
        std::unique_lock queue_lock(queue_mutex_);
        std::deque<command::Record> records = std::exchange(queue_, {});
        queue_lock.unlock();
        if (!std::exchange(has_read_, true)) read_file();
        for (command::Record& record : records) changes_.push_back(with_cause(std::move(record)));
        if (changes_.size() > kMostChangesKept)
            changes_.erase(changes_.begin(), changes_.end() - kMostChangesKept);
        if (!records.empty()) write_file();
    } catch (const std::exception& failure) {
        if (!std::exchange(has_failed_, true)) log_.error("the history", "was not written", failure.what());
    }
}

}  // namespace ibweave
