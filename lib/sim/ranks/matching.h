// Pairs messages with receives as MPI does: the oldest that fits, by source and tag.
#pragma once

#include <array>
#include <map>

#include "sim/ranks/schedule.h"

namespace ibweave::sim {

// Each call returns the number of the partner, or keeps its own and returns kNone.
class Matching {
public:
    std::uint32_t post(const Step& receive, std::uint32_t number);
    std::uint32_t arrive(const Step& send, std::uint32_t number);

private:
    // Receiver, source, tag.
    using Envelope = std::array<std::uint32_t, 3>;
    using Key = std::pair<Envelope, std::uint64_t>;
    struct Unexpected {
        std::uint32_t number = 0;
        Envelope envelope{};
    };

    // All that a receive may ask for to get it.
    static std::array<Envelope, 4> patterns_of(const Envelope& message);

    std::map<Key, std::uint32_t> posted_;
    std::map<Key, Unexpected> unexpected_;  // under each of its patterns
    std::uint64_t age_ = 0;
};

}  // namespace ibweave::sim
