// Threads that sleep while they wait, and that the work can do without.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ibweave {

// How many workers a `--threads` value allows; 0 stands for one per core, up to 16.
unsigned worker_count(unsigned threads);

// Is called with an index, and with the number of the worker, for its scratch memory.
using LoopBody = std::function<void(std::size_t, unsigned)>;

// The caller's thread and helpers, which start when they are first needed and end with the object. Where the
// system gives no more threads, there are fewer.
class Workers {
public:
    explicit Workers(unsigned threads) : count_(worker_count(threads)) {}
    ~Workers();
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    // The numbers of the workers are below this.
    unsigned count() const { return count_; }

    // Runs the body for each index below `count`. An exception from it is rethrown here, after the other
    // workers have stopped. A loop within a loop runs on its caller's thread.
    void for_each(std::size_t count, const LoopBody& body) const;

private:
    struct Loop;

    void start_helpers(std::size_t wanted) const;
    void help(unsigned worker) const;

    unsigned count_;
    mutable std::atomic<bool> in_loop_ = false;
    mutable std::vector<std::thread> helpers_;
    mutable bool can_start_more_ = true;

    mutable std::mutex mutex_;
    mutable std::condition_variable has_work_, helpers_left_;
    mutable Loop* loop_ = nullptr;
    bool is_ending_ = false;
};

// One loop, on workers of its own.
inline void parallel_for(std::size_t count, unsigned threads, const LoopBody& body) {
    Workers(threads).for_each(count, body);
}

}  // namespace ibweave
