#include "graph/distances.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace ibweave {
namespace {

// Bellman-Ford for this many targets at once: the inner loop becomes a few vector instructions.
constexpr std::size_t kTargetsAtOnce = 64;
using DistanceBlock = std::array<std::uint8_t, kTargetsAtOnce>;

bool relax_switch(const SwitchGraph& graph, SwitchId at, std::span<const std::uint8_t> length,
                  std::vector<DistanceBlock>& blocks) {
    DistanceBlock best = blocks[at];
    for (const Link& link : graph.links(at)) {
        const DistanceBlock& beyond = blocks[link.to];
        const std::uint8_t step = length[link.channel];
        const std::uint8_t most = Distances::kUnreachable - step;
        for (std::size_t i = 0; i < kTargetsAtOnce; ++i) {
            const std::uint8_t capped = beyond[i] < most ? beyond[i] : most;
            const std::uint8_t through = capped + step;
            best[i] = through < best[i] ? through : best[i];
        }
    }
    const bool changed = best != blocks[at];
    blocks[at] = best;
    return changed;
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
        unknown.fill(kUnreachable);
        std::vector<DistanceBlock> blocks(graph.size(), unknown);
        for (std::size_t i = first; i < std::min(first + kTargetsAtOnce, targets.size()); ++i) {
            blocks[targets[i]][i - first] = 0;
        }
        for (bool changed = true, forward = true; changed; forward = !forward) {
            changed = false;
            for (SwitchId i{0}; i < graph.size(); ++i) {
                changed |= relax_switch(graph, forward ? i : SwitchId(graph.size() - 1 - i), length, blocks);
            }
        }
        for (SwitchId at{0}; at < graph.size(); ++at) {
            std::copy(blocks[at].begin(), blocks[at].end(), &table_[at * stride_ + first]);
        }
    });
}

Distances Distances::hops(const SwitchGraph& graph, const Workers& workers) {
    std::vector<SwitchId> all(graph.size());
    std::iota(all.begin(), all.end(), SwitchId{0});
    return {graph, all, std::vector<std::uint8_t>(graph.channel_count(), 1), workers};
}

}  // namespace ibweave
