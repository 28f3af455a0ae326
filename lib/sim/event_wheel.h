#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

namespace ibweave::sim {

using Tick = std::uint32_t;

// What happens at one tick, by kind.
struct Events {
    std::vector<std::uint32_t> credited_vls;
    std::vector<std::uint32_t> idle_links;
    std::vector<std::uint32_t> routable_vls;
    std::vector<std::uint32_t> due_streams;
};

// A queue of events. Those within the wheel's span take constant time; later ones wait in an overflow queue.
class EventWheel {
public:
    explicit EventWheel(Tick usual_delay)
        : slots_(std::bit_ceil(usual_delay + 1)), mask_(slots_.size() - 1) {}

    Tick now() const { return now_; }
    const Events& current() const { return slots_[now_ & mask_]; }
    // At least `usual_delay`.
    Tick span() const { return mask_; }
    // The present tick is being read, so a delay of 0 counts as 1.
    Events& after(Tick delay) {
        return delay > mask_ ? overflow_[now_ + delay] : slots_[(now_ + std::max<Tick>(delay, 1)) & mask_];
    }

    void advance() {
        Events& done = slots_[now_++ & mask_];
        done.credited_vls.clear();
        done.idle_links.clear();
        done.routable_vls.clear();
        done.due_streams.clear();
        // That slot now stands for the last tick of the span.
        if (!overflow_.empty() && overflow_.begin()->first == now_ + mask_)
            done = std::move(overflow_.extract(overflow_.begin()).mapped());
    }

private:
    std::vector<Events> slots_;
    std::map<Tick, Events> overflow_;
    Tick mask_;
    Tick now_ = 0;
};

}  // namespace ibweave::sim
