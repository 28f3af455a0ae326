#include "fabric/parallel.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>

namespace ibweave {

unsigned worker_count(unsigned threads) {
    // Past this, each worker's scratch memory costs more than the worker saves.
    constexpr int kMostByDefault = 16;
    return threads > 0 ? threads : std::min(omp_get_num_procs(), kMostByDefault);
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t, unsigned)>& body) {
    const unsigned workers = worker_count(threads);
    if (workers == 1 || count <= 1) {
        for (std::size_t index = 0; index < count; ++index) body(index, 0);
        return;
    }
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) num_threads(workers)
    for (std::size_t index = 0; index < count; ++index) {
        if (failed) continue;
        try {
            body(index, omp_get_thread_num());
        } catch (...) {  // one that left the region would abort the process
            if (!failed.exchange(true)) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace ibweave
