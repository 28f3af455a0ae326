#pragma once

namespace ibweave::sim {

// Starts to load the object into the cache.
template <class Object>
void prefetch(const Object& object) {
    __builtin_prefetch(&object);
    // Without a side effect, GCC drops the calls to a function that only prefetches.
    asm volatile("");
}

}  // namespace ibweave::sim
