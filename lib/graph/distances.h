#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "graph/switch_graph.h"

namespace ibweave {

// Shortest distances from every switch to some target switches, one byte each.
class Distances {
public:
    static constexpr std::uint8_t kUnreachable = 255;  // or that far and farther

    // `length` is by channel.
    Distances(const SwitchGraph& graph, std::span<const SwitchId> targets,
              std::span<const std::uint8_t> length, const Workers& workers);
    // Hop counts to all switches.
    static Distances hops(const SwitchGraph& graph, const Workers& workers);

    // In the order of the targets. The row is padded to a multiple of 64 bytes, which may be read.
    std::span<const std::uint8_t> from(SwitchId at) const { return {&table_[at * stride_], target_count_}; }

private:
    std::size_t target_count_;
    std::size_t stride_;
    std::vector<std::uint8_t> table_;
};

}  // namespace ibweave
