#pragma once

#include <sys/mman.h>

#include <new>
#include <vector>

namespace ibweave::sim {

// The simulator touches its arrays at random, and on small pages most touches would miss the TLB.
template <class Item>
struct HugePageAllocator {
    using value_type = Item;
    static constexpr std::size_t kPageBytes = 2 << 20;

    HugePageAllocator() = default;
    template <class Other>
    explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

    Item* allocate(std::size_t count) {
        if (!is_large(count)) return std::allocator<Item>().allocate(count);
        const std::size_t bytes = (count * sizeof(Item) + kPageBytes - 1) / kPageBytes * kPageBytes;
        void* items = ::operator new (bytes, std::align_val_t{kPageBytes});
        madvise(items, bytes, MADV_HUGEPAGE);  // only advice
        return static_cast<Item*>(items);
    }
    void deallocate(Item* items, std::size_t count) {
        is_large(count) ? ::operator delete (items, std::align_val_t{kPageBytes})
                        : std::allocator<Item>().deallocate(items, count);
    }
    bool operator==(const HugePageAllocator&) const = default;

private:
    static bool is_large(std::size_t count) { return count * sizeof(Item) >= kPageBytes / 8; }
};

template <class Item>
using LargeVector = std::vector<Item, HugePageAllocator<Item>>;

}  // namespace ibweave::sim
