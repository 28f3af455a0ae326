#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <system_error>
#include <thread>

namespace ibweave {

// Work on files, which a hung mount can block for ever. The caller waits for it only so long.
template <class Result>
class Errand {
public:
    explicit Errand(std::chrono::milliseconds patience = std::chrono::seconds(2)) : patience_(patience) {}

    // Of the last job, if that has ended after run() gave up on it.
    std::optional<Result> take_late_result() {
        if (!result_.valid() || is_running()) return std::nullopt;
        return result_.get();
    }

    // Nothing if the job takes longer, or the last one still runs. It must own all that it uses, since it may
    // outlive the plugin.
    template <class Job>
    std::optional<Result> run(Job job) {
        if (result_.valid() && is_running()) return std::nullopt;
        const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(job));
        result_ = task->get_future();
        try {
            std::thread([task] { (*task)(); }).detach();
        } catch (const std::system_error&) {
            (*task)();
        }
        if (result_.wait_for(patience_) != std::future_status::ready) return std::nullopt;
        return result_.get();
    }

private:
    bool is_running() const { return result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready; }

    std::chrono::milliseconds patience_;
    std::future<Result> result_;
};

}  // namespace ibweave
