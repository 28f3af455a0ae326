#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

namespace ibweave::sim {

using Tick = std::uint64_t;
inline constexpr Tick kNever = UINT64_MAX;

// What happens at one tick, by kind.
struct Events {
    std::vector<std::uint32_t> credited_vls;
    std::vector<std::uint32_t> idle_links;
    std::vector<std::uint32_t> switch_wakes;  // what they stand for is up to the model of the switches
    std::vector<std::uint32_t> due_streams;
    std::vector<std::uint32_t> signals;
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
    [[gnu::always_inline]] Events& after(Tick delay) {
        const Tick time = now_ + std::max<Tick>(delay, 1);
        last_ = std::max(last_, time);
        return delay > mask_ ? beyond_span(time) : slots_[time & mask_];
    }

    void advance() {
        Events& done = slots_[now_++ & mask_];
        done.credited_vls.clear();
        done.idle_links.clear();
        done.switch_wakes.clear();
        done.due_streams.clear();
        done.signals.clear();
        // That slot now stands for the last tick of the span.
        if (!overflow_.empty() && overflow_.begin()->first == now_ + mask_)
            done = std::move(overflow_.extract(overflow_.begin()).mapped());
    }

    bool empty() const { return now_ > last_; }
    // Only while it is empty.
    void skip_to(Tick time) { now_ = std::max(now_, time); }

private:
    // Kept out of line, so that after() can be inlined.
    [[gnu::noinline]] Events& beyond_span(Tick time) { return overflow_[time]; }

    std::vector<Events> slots_;
    std::map<Tick, Events> overflow_;
    Tick mask_;
    Tick now_ = 0;
    Tick last_ = 0;
};

}  // namespace ibweave::sim
