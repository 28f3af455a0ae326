#pragma once

#include <cstddef>
#include <functional>

namespace ibweave {

// How many workers parallel_for uses for a `--threads` value; 0 stands for one per core, up to 16.
unsigned worker_count(unsigned threads);

// Runs body(index, worker) for each index below `count`, with worker < worker_count(threads).
// An exception from a body is rethrown here, after the other workers have stopped.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t, unsigned)>& body);

}  // namespace ibweave
