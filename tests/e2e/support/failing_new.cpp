// Preloaded into opensm, where only plugins use operator new: fails the FAILING_ALLOCATION-th call.
#include <atomic>
#include <cstdlib>
#include <new>

__attribute__((visibility("default"))) void* operator new(std::size_t size) {
    static const char* const kSetting = std::getenv("FAILING_ALLOCATION");
    static std::atomic<long> countdown = kSetting != nullptr ? std::strtol(kSetting, nullptr, 10) : 0;
    void* memory = --countdown == 0 ? nullptr : std::malloc(size);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

// Not counted: its callers, such as std::stable_sort, do without the memory.
__attribute__((visibility("default"))) void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return std::malloc(size);
}

__attribute__((visibility("default"))) void operator delete(void* memory) noexcept {
    std::free(memory);
}

__attribute__((visibility("default"))) void operator delete(void* memory, std::size_t) noexcept {
    std::free(memory);
}
