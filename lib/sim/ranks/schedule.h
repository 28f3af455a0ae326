// What ranks send, receive and compute, and what each step waits for. Steps are made as they become ready, so
// a collective needs no memory for those to come.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fabric/ids.h"

namespace ibweave::sim {

// As the peer or the tag of a receive.
inline constexpr std::uint32_t kAny = kNone;

struct Step {
    enum class Kind : std::uint8_t { Send, Receive, Compute };

    Kind kind = Kind::Send;
    std::uint32_t rank = 0;
    std::uint32_t peer = 0;
    std::uint64_t size = 0;  // bytes, or nanoseconds to compute
    std::uint32_t tag = 0;
    std::uint32_t id = 0;  // for the schedule's own use
    std::uint8_t cpu = 0;
    std::uint8_t nic = 0;
};

using Steps = std::vector<Step>;

// Each call adds the steps that have become ready.
class Schedule {
public:
    virtual ~Schedule() = default;

    virtual void begin(Steps& ready) = 0;
    virtual void note_start(const Step& /*step*/, Steps& /*ready*/) {}
    virtual void note_end(const Step& step, Steps& ready) = 0;

    // What it sends in all.
    virtual double message_count() const = 0;
    virtual double byte_count() const = 0;
};

}  // namespace ibweave::sim
