#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace ibweave {

// Runs an action on a thread of its own, which starts when the alarm is first set.
class Alarm {
public:
    using Time = std::chrono::steady_clock::time_point;

    // The action must not throw. It may set the alarm again.
    explicit Alarm(std::function<void()> action) : action_(std::move(action)) {}

    // In place of any time set before. Throws if no thread can be started.
    void set(std::optional<Time> due);

private:
    void run(const std::stop_token& stop);

    std::function<void()> action_;
    std::mutex mutex_;
    std::condition_variable_any is_set_;
    std::optional<Time> due_;
    std::jthread thread_;  // last, so that it ends first
};

}  // namespace ibweave
