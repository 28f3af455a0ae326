#include "sim/run/deadlock.h"

#include <algorithm>

namespace ibweave::sim {

// Every holder starts as stuck. One is freed when too few of its packets wait for others that still are.
CreditLoop find_deadlock(const NetworkState& state, const std::vector<BufferWait>& waits) {
    std::vector<unsigned> waiting(waits.empty() ? 0 : state.links.channel_vl_count());
    for (const BufferWait& wait : waits) waiting[wait.holder] += wait.packets;
    const auto is_stuck = [&](ChannelVlId id) {
        return waiting[id] > 0 && waiting[id] >= state.flow_control->packets_that_keep_shut(id);
    };
    std::vector<BufferWait> stuck = waits;
    const auto is_freed = [&](const BufferWait& wait) {
        if (is_stuck(wait.holder) && is_stuck(wait.wanted)) return false;
        waiting[wait.holder] -= wait.packets;
        return true;
    };
    while (std::erase_if(stuck, is_freed) > 0) continue;
    if (stuck.empty()) return {};

    const auto next = [&](ChannelVlId id) {
        return std::ranges::lower_bound(stuck, id, {}, &BufferWait::holder)->wanted;
    };
    std::vector<bool> is_seen(waiting.size());
    ChannelVlId first = stuck.front().holder;
    for (; !is_seen[first]; first = next(first)) is_seen[first] = true;
    CreditLoop cycle;
    for (ChannelVlId id = first; cycle.empty() || id != first; id = next(id))
        cycle.push_back(state.links.named(id));
    return cycle;
}

}  // namespace ibweave::sim
