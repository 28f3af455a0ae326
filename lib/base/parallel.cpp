#include "base/parallel.h"

#include <sched.h>

#include <algorithm>
#include <exception>
#include <system_error>

namespace ibweave {

unsigned worker_count(unsigned threads) {
    // Past this, each worker's scratch memory costs more than the worker saves.
    constexpr int kMostByDefault = 16;
    if (threads > 0) return threads;
    // The call fails only on a machine with more cores than the set holds.
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min(CPU_COUNT(&cores), kMostByDefault)
                                                           : kMostByDefault;
}

struct Workers::Loop {
    const std::size_t count;
    const LoopBody& body;
    std::atomic<std::size_t> next = 0;
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure{};
    unsigned helpers_inside = 0;

    void run(unsigned worker) noexcept {
        try {
            for (std::size_t index = next++; index < count; index = next++) body(index, worker);
        } catch (...) {
            next = count;
            if (!has_failed.exchange(true)) failure = std::current_exception();
        }
    }
};

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        is_ending_ = true;
    }
    has_work_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
}

// The caller works too, and waits only for helpers that have joined in. So one that a busy core keeps waiting
// holds up no one.
void Workers::for_each(std::size_t count, const LoopBody& body) const {
    Loop loop{count, body};
    const std::size_t useful = std::min<std::size_t>(count, count_);
    if (useful > 1) start_helpers(useful - 1);
    if (useful <= 1 || in_loop_.exchange(true)) {
        loop.run(0);
    } else {
        std::unique_lock lock(mutex_);
        loop_ = &loop;
        lock.unlock();
        has_work_.notify_all();
        loop.run(0);
        lock.lock();
        loop_ = nullptr;
        helpers_left_.wait(lock, [&] { return loop.helpers_inside == 0; });
        in_loop_ = false;
    }
    if (loop.failure) std::rethrow_exception(loop.failure);
}

void Workers::start_helpers(std::size_t wanted) const {
    const std::lock_guard lock(mutex_);
    try {
        while (can_start_more_ && helpers_.size() < wanted)
            helpers_.emplace_back(&Workers::help, this, helpers_.size() + 1);
    } catch (const std::system_error&) {
        can_start_more_ = false;
    }
}

void Workers::help(unsigned worker) const {
    std::unique_lock lock(mutex_);
    for (;;) {
        has_work_.wait(lock, [&] { return is_ending_ || (loop_ != nullptr && loop_->next < loop_->count); });
        if (is_ending_) return;
        Loop& loop = *loop_;
        ++loop.helpers_inside;
        lock.unlock();
        loop.run(worker);
        lock.lock();
        if (--loop.helpers_inside == 0) helpers_left_.notify_one();
    }
}

}  // namespace ibweave
