#include "graph/distances.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

namespace ibweave {
namespace {

// Bellman-Ford for this many targets at once. The vector type is explicit, as compilers do not reliably find
// it.
using Bytes = std::uint8_t __attribute__((vector_size(16)));
using DistanceBlock = std::array<Bytes, 4>;
constexpr std::size_t kTargetsAtOnce = sizeof(DistanceBlock);

Bytes least(Bytes a, Bytes b) {
    return a < b ? a : b;
}

bool relax_switch(const SwitchGraph& graph, SwitchId at, std::span<const std::uint8_t> length,
                  std::vector<DistanceBlock>& blocks) {
    DistanceBlock best = blocks[at];
    for (const Link& link : graph.links(at)) {
        const DistanceBlock& beyond = blocks[link.to];
        const Bytes step = Bytes{} + length[link.channel], most = Distances::kUnreachable - step;
        for (std::size_t i = 0; i < best.size(); ++i) best[i] = least(best[i], least(beyond[i], most) + step);
    }
    Bytes changed{};
    for (std::size_t i = 0; i < best.size(); ++i) changed |= best[i] ^ std::exchange(blocks[at][i], best[i]);
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(changed);
    return (low | high) != 0;
}

}  // namespace

Distances::Distances(const SwitchGraph& graph, std::span<const SwitchId> targets,
                     std::span<const std::uint8_t> length, const Workers& workers)
    : target_count_(targets.size()),
      stride_((targets.size() / kTargetsAtOnce + 1) * kTargetsAtOnce),
      table_(graph.size() * stride_) {
    workers.for_each(stride_ / kTargetsAtOnce, [&](std::size_t batch, unsigned) {
        const std::size_t first = batch * kTargetsAtOnce;
        DistanceBlock unknown;
        unknown.fill(Bytes{} + kUnreachable);
        std::vector<DistanceBlock> blocks(graph.size(), unknown);
        for (std::size_t i = first; i < std::min(first + kTargetsAtOnce, targets.size()); ++i) {
            blocks[targets[i]][(i - first) / sizeof(Bytes)][i % sizeof(Bytes)] = 0;
        }
        for (bool changed = true, forward = true; changed; forward = !forward) {
            changed = false;
            for (SwitchId i{0}; i < graph.size(); ++i) {
                changed |= relax_switch(graph, forward ? i : SwitchId(graph.size() - 1 - i), length, blocks);
            }
        }
        for (SwitchId at{0}; at < graph.size(); ++at) {
            std::memcpy(&table_[at * stride_ + first], blocks[at].data(), kTargetsAtOnce);
        }
    });
}

Distances Distances::hops(const SwitchGraph& graph, const Workers& workers) {
    std::vector<SwitchId> all(graph.size());
    std::iota(all.begin(), all.end(), SwitchId{0});
    return {graph, all, std::vector<std::uint8_t>(graph.channel_count(), 1), workers};
}

}  // namespace ibweave
