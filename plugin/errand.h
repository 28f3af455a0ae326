#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <system_error>
#include <thread>

namespace ibweave {

// Work on files, which a hung mount can block for ever. The sweeper waits for it only so long.
template <class Result>
class Errand {
public:
    static constexpr std::chrono::seconds kPatience{2};

    // Nothing if the job takes longer, or the last one still runs. It must own all that it uses, since it may
    // outlive the plugin.
    template <class Job>
    std::optional<Result> run(Job job) {
        if (result_.valid() && result_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
            return std::nullopt;
        const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(job));
        result_ = task->get_future();
        try {
            std::thread([task] { (*task)(); }).detach();
        } catch (const std::system_error&) {
            (*task)();
        }
        if (result_.wait_for(kPatience) != std::future_status::ready) return std::nullopt;
        return result_.get();
    }

private:
    std::future<Result> result_;
};

}  // namespace ibweave
