#pragma once

#include <cstdint>
#include <utility>

#include "fabric/ids.h"
#include "sim/large_vector.h"

namespace ibweave::sim {

// A first-in, first-out list through a Pool, so that empty queues take no memory.
struct PoolQueue {
    std::uint32_t first = kNone;
    std::uint32_t last = kNone;

    bool empty() const { return first == kNone; }
};

// Items that come and go, by number. An item has a member `next`, which the pool uses. add() moves them.
template <class Item>
class Pool {
public:
    Item& operator[](std::uint32_t id) { return items_[id]; }
    const Item& operator[](std::uint32_t id) const { return items_[id]; }
    // Those that were removed are among them, as they were then.
    const LargeVector<Item>& all() const { return items_; }

    std::uint32_t add(const Item& item) {
        if (first_free_ == kNone) {
            items_.push_back(item);
            return items_.size() - 1;
        }
        const std::uint32_t id = std::exchange(first_free_, items_[first_free_].next);
        items_[id] = item;
        return id;
    }
    void remove(std::uint32_t id) { items_[id].next = std::exchange(first_free_, id); }

    void push(PoolQueue& queue, std::uint32_t id) {
        items_[id].next = kNone;
        (queue.empty() ? queue.first : items_[queue.last].next) = id;
        queue.last = id;
    }
    std::uint32_t pop(PoolQueue& queue) { return std::exchange(queue.first, items_[queue.first].next); }

    std::size_t count() const {
        std::size_t live = items_.size();
        for (std::uint32_t id = first_free_; id != kNone; id = items_[id].next) --live;
        return live;
    }

private:
    LargeVector<Item> items_;
    std::uint32_t first_free_ = kNone;
};

}  // namespace ibweave::sim
