#include "analysis/credit_loop.h"

#include <fmt/core.h>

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

    // Depth first; kNone if there is no cycle.
    std::uint32_t node_on_cycle() const {
        enum State : std::uint8_t { Unseen, Open, Closed };
        std::vector<State> states(first_.size() - 1, Unseen);
        std::vector<std::pair<std::uint32_t, std::uint32_t>> stack;  // node, and its next edge
        for (std::uint32_t root = 0; root < states.size(); ++root) {
            if (states[root] != Unseen || holders(root).empty()) continue;
            states[root] = Open;
            for (stack.emplace_back(root, first_[root]); !stack.empty();) {
                auto& [node, edge] = stack.back();
                while (edge < first_[node + 1] && states[holders_[edge]] == Closed) ++edge;
                if (edge == first_[node + 1]) {
                    states[node] = Closed;
                    stack.pop_back();
                    continue;
                }
                const std::uint32_t holder = holders_[edge];
                if (states[holder] == Open) return holder;
                states[holder] = Open;
                stack.emplace_back(holder, first_[holder]);
            }
        }
        return kNone;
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
    const std::size_t channel_count = fabric.channels().size();
    if (WaitGraph(channel_count, waits(Grain::Channels)).node_on_cycle() == kNone) return {};
    const WaitGraph lanes(channel_count * kVlCount, waits(Grain::Lanes));
    const std::uint32_t start = lanes.node_on_cycle();
    if (start == kNone) return {};
    CreditLoop loop;
    for (const std::uint32_t number : lanes.shortest_cycle(start)) loop.push_back(numbered_lane(number));
    return loop;
}

}  // namespace analysis

std::string credit_loop_text(const Fabric& fabric, const CreditLoop& loop) {
    std::string text;
    for (const Lane& lane : loop) {
        text += fmt::format("{}{} VL{}", text.empty() ? "" : " -> ", port_name(fabric, lane.channel),
                            raw(lane.vl));
    }
    return text;
}

}  // namespace ibweave
