#include "topology/faults/exchanges.h"

#include <algorithm>
#include <array>
#include <map>

#include "topology/faults/swaps.h"

namespace ibweave {
namespace {

constexpr std::size_t kMostLinksToTryAll = 512;
constexpr std::size_t kSampledCables = 32;
// One swap in a KNS of two dimensions can be undone in eight ways.
constexpr std::size_t kMostExchanges = 12;
// Most topologies show in triangles and squares. A KNS shows in having no cycle of fewer than eight cables.
constexpr unsigned kShortWalk = 3;
constexpr unsigned kLongWalk = 6;
constexpr std::int64_t kWhollyUnlike = 64;

// By length, from two cables up.
using WalkCounts = std::array<std::uint64_t, kLongWalk - 1>;

class ExchangeSearch {
public:
    explicit ExchangeSearch(const SwitchGraph& graph) : graph_(graph) {
        for (SwitchId at{0}; at < graph.size(); ++at) {
            for (const SwitchId near : graph.neighbours(at)) {
                if (at < near) joints_.emplace_back(at, near);
            }
        }
    }

    std::vector<SwappedCables> run(const SwitchPairs& suspects) {
        const bool tries_all = 2 * joints_.size() <= kMostLinksToTryAll;
        if (joints_.empty() || (!tries_all && suspects.empty())) return {};
        learn_usual_walks(tries_all ? joints_.size() : kSampledCables);
        for (const auto& [a, b] : tries_all ? joints_ : suspects) score_exchanges(pair_of(a, b));
        std::vector<std::pair<std::int64_t, std::pair<ChannelId, ChannelId>>> ranked;
        ranked.reserve(gains_.size());
        for (const auto& [cables, gain] : gains_) ranked.emplace_back(-gain, cables);
        std::sort(ranked.begin(), ranked.end());
        ranked.resize(std::min(ranked.size(), kMostExchanges));
        std::vector<SwappedCables> swaps;
        swaps.reserve(ranked.size());
        for (const auto& [loss, cables] : ranked) swaps.push_back({cables.first, cables.second});
        return swaps;
    }

private:
    // By switch: the walks from `start` that never turn back and do not use the joint `lifted`.
    std::vector<WalkCounts> walks_from(SwitchId start, SwitchPairs::value_type lifted) const {
        std::vector<WalkCounts> counts(graph_.size());
        std::vector<std::uint64_t> arrived(graph_.size());
        std::vector<std::array<std::uint64_t, 2>> last_step(joints_.size());
        arrived[start] = 1;
        for (unsigned length = 1; length <= longest_; ++length) {
            std::vector<std::uint64_t> next(graph_.size());
            for (std::size_t i = 0; i < joints_.size(); ++i) {
                if (joints_[i] == lifted) continue;
                const auto [a, b] = joints_[i];
                last_step[i] = {arrived[a] - last_step[i][1], arrived[b] - last_step[i][0]};
                next[b] += last_step[i][0];
                next[a] += last_step[i][1];
            }
            arrived = std::move(next);
            for (SwitchId at{0}; length > 1 && at < counts.size(); ++at) counts[at][length - 2] = arrived[at];
        }
        return counts;
    }

    void learn_usual_walks(std::size_t sample) {
        std::map<WalkCounts, std::size_t> kinds;
        for (std::size_t i = 0; i < sample; ++i) {
            const auto joint = joints_[i * joints_.size() / sample];
            ++kinds[walks_from(joint.first, joint)[joint.second]];
        }
        const std::size_t on_no_cycle = kinds[{}];
        if (5 * on_no_cycle > 3 * sample) {
            longest_ = kLongWalk;
            usual_[{}] = 0;
            return;
        }
        std::size_t most = 1;
        for (const auto& [walks, count] : kinds) most = std::max(most, count);
        for (const auto& [walks, count] : kinds) {
            if (count > 2 && 12 * count >= sample) usual_[walks] = kWhollyUnlike / 8 * (most - count) / most;
        }
    }

    // How unlike a usual cable one would be whose ends these walks join. Short walks weigh most.
    std::int64_t strangeness(const WalkCounts& walks) const {
        std::int64_t least = kWhollyUnlike * kLongWalk * kLongWalk;
        for (const auto& [usual, price] : usual_) {
            std::int64_t sum = price;
            for (unsigned i = 0; i + 2 <= longest_; ++i) {
                const std::uint64_t apart = std::max(walks[i], usual[i]) - std::min(walks[i], usual[i]);
                sum += (longest_ - 1 - i) * kWhollyUnlike * apart / (walks[i] + usual[i] + 2);
            }
            least = std::min(least, sum);
        }
        return least;
    }

    std::vector<std::int64_t> strangeness_from(SwitchId start, SwitchPairs::value_type lifted) const {
        std::vector<std::int64_t> row;
        for (const WalkCounts& walks : walks_from(start, lifted)) row.push_back(strangeness(walks));
        return row;
    }

    // The cable from a to d and another from c to b would become a to b and c to d.
    void score_exchanges(SwitchPairs::value_type joint) {
        const auto [a, d] = joint;
        const std::vector<std::int64_t> from_a = strangeness_from(a, joint);
        if (from_a[d] == 0) return;
        const std::vector<std::int64_t> from_d = strangeness_from(d, joint);
        const ChannelId own = std::ranges::find(graph_.links(a), d, &Link::to)->channel;
        for (const Link& other : graph_.all_links()) {
            const SwitchId c = graph_.origin(other);
            const SwitchId b = other.to;
            const std::int64_t gain = 2 * from_a[d] - from_a[b] - from_d[c];
            if (gain <= 0 || a == b || c == d ||
                graph_.cables_between(a, b) + graph_.cables_between(c, d) > 0)
                continue;
            const SwappedCables swap = swap_of(graph_.fabric(), own, other.channel);
            gains_[{swap.first, swap.second}] += gain;
        }
    }

    const SwitchGraph& graph_;
    SwitchPairs joints_;  // the pairs of switches that are cabled
    unsigned longest_ = kShortWalk;
    std::map<WalkCounts, std::int64_t> usual_;  // each with a price for being rarer than the commonest
    std::map<std::pair<ChannelId, ChannelId>, std::int64_t> gains_;
};

}  // namespace

std::vector<SwappedCables> likely_swaps(const SwitchGraph& graph, const SwitchPairs& suspects) {
    return ExchangeSearch(graph).run(suspects);
}

}  // namespace ibweave
