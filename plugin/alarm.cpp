#include "plugin/alarm.h"

namespace ibweave {

void Alarm::set(std::optional<Time> due) {
    const std::lock_guard lock(mutex_);
    due_ = due;
    if (due && !thread_.joinable())
        thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    is_set_.notify_one();
}

void Alarm::run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (is_set_.wait(lock, stop, [&] { return due_.has_value(); }) && !stop.stop_requested()) {
        const Time due = due_.value_or(Time{});
        if (is_set_.wait_until(lock, stop, due, [&] { return due_ != due; }) || stop.stop_requested())
            continue;
        due_.reset();
        lock.unlock();
        action_();
        lock.lock();
    }
}

}  // namespace ibweave
