#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace ibweave::sim {

using Tick = std::uint32_t;

// A queue of events in constant time each, for a model whose delays are all short. Events of one tick run
// in the order in which they were scheduled.
template <class Event>
class EventWheel {
public:
    explicit EventWheel(Tick longest_delay)
        : slots_(std::bit_ceil(longest_delay + 1)), mask_(slots_.size() - 1) {}

    Tick now() const { return now_; }
    // The delay is cut to between one tick and the wheel's span, which is at least `longest_delay`.
    void schedule(Tick delay, Event event) {
        slots_[(now_ + std::clamp<Tick>(delay, 1, mask_)) & mask_].push_back(event);
    }

    template <class Handler>
    void run_until(Tick end, Handler handle) {
        for (; now_ < end; ++now_) {
            std::vector<Event>& slot = slots_[now_ & mask_];
            for (const Event event : slot) handle(event);
            slot.clear();
        }
    }

private:
    std::vector<std::vector<Event>> slots_;
    Tick mask_;
    Tick now_ = 0;
};

}  // namespace ibweave::sim
