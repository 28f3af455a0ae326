#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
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

// A queue of events in constant time each, for a model whose delays are all short.
class EventWheel {
public:
    explicit EventWheel(Tick longest_delay)
        : slots_(std::bit_ceil(longest_delay + 1)), mask_(slots_.size() - 1) {}

    Tick now() const { return now_; }
    const Events& current() const { return slots_[now_ & mask_]; }
    // The delay is cut to between one tick and the wheel's span, which is at least `longest_delay`.
    Events& after(Tick delay) { return slots_[(now_ + std::clamp<Tick>(delay, 1, mask_)) & mask_]; }

    void advance() {
        Events& done = slots_[now_++ & mask_];
        done.credited_vls.clear();
        done.idle_links.clear();
        done.routable_vls.clear();
        done.due_streams.clear();
    }

private:
    std::vector<Events> slots_;
    Tick mask_;
    Tick now_ = 0;
};

}  // namespace ibweave::sim
