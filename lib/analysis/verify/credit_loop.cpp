#include "analysis/verify/credit_loop.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "fabric/names.h"

namespace ibweave {
namespace analysis {
namespace {

class WaitGraph {
public:
    WaitGraph(std::size_t size, const std::vector<Wait>& waits) : first_(size + 1), holders_(waits.size()) {
        for (const Wait& wait : waits) ++first_[wait.wanted];
        std::partial_sum(first_.begin(), first_.end(), first_.begin());
        for (const Wait& wait : waits) holders_[--first_[wait.wanted]] = wait.holder;
    }

    std::uint32_t node_on_cycle() const {
        return find_node_on_cycle(first_.size() - 1, [&](std::uint32_t node, std::uint32_t& cursor) {
            return cursor < holders(node).size() ? holders(node)[cursor++] : kNone;
        });
    }

    // Breadth first. `start` must be on a cycle.
    std::vector<std::uint32_t> shortest_cycle(std::uint32_t start) const {
        std::vector<std::uint32_t> waits_for(first_.size() - 1, kNone), queue{start};
        for (std::size_t head = 0; waits_for[start] == kNone; ++head) {
            for (const std::uint32_t holder : holders(queue[head])) {
                if (waits_for[holder] != kNone) continue;
                waits_for[holder] = queue[head];
                queue.push_back(holder);
            }
        }
        std::vector<std::uint32_t> cycle{start};
        while (waits_for[cycle.back()] != start) cycle.push_back(waits_for[cycle.back()]);
        std::rotate(cycle.begin(), std::min_element(cycle.begin(), cycle.end()), cycle.end());
        return cycle;
    }

private:
    std::span<const std::uint32_t> holders(std::uint32_t wanted) const {
        return {holders_.data() + first_[wanted], first_[wanted + 1] - first_[wanted]};
    }

    std::vector<std::uint32_t> first_, holders_;
};

}  // namespace

CreditLoop find_credit_loop(const Fabric& fabric, const std::function<std::vector<Wait>(Grain)>& waits) {
    if (WaitGraph(fabric.channels().size(), waits(Grain::Channels)).node_on_cycle() == kNone) return {};
    return loop_among_vls(fabric, waits(Grain::ChannelVls));
}

CreditLoop loop_among_vls(const Fabric& fabric, const std::vector<Wait>& waits) {
    const WaitGraph graph(fabric.channels().size() * kVlCount, waits);
    const std::uint32_t start = graph.node_on_cycle();
    if (start == kNone) return {};
    CreditLoop loop;
    for (const std::uint32_t number : graph.shortest_cycle(start))
        loop.push_back(numbered_channel_vl(number));
    return loop;
}

}  // namespace analysis

std::string credit_loop_text(const Fabric& fabric, const CreditLoop& loop) {
    std::string text;
    for (const ChannelVl& channel_vl : loop) {
        text += fmt::format("{}{} VL{}", text.empty() ? "" : " -> ", port_name(fabric, channel_vl.channel),
                            raw(channel_vl.vl));
    }
    return text;
}

}  // namespace ibweave
