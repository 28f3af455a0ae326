#include "testbed/time_to_heal.h"

#include <algorithm>

#include "analysis/verify/path.h"
#include "fabric/fabric_match.h"

namespace ibweave {
namespace {

// The mean time from one acknowledgement to the next, while blocks are being sent.
double seconds_for_a_block(const std::vector<probe::BlockRecord>& blocks) {
    constexpr std::chrono::milliseconds kPause(1);
    std::chrono::duration<double> busy{};
    std::size_t gaps = 0;
    for (std::size_t i = 1; i < blocks.size(); ++i) {
        if (blocks[i].time - blocks[i - 1].time >= kPause) continue;
        busy += blocks[i].time - blocks[i - 1].time;
        ++gaps;
    }
    return gaps > 0 ? busy.count() / gaps : 0;
}

}  // namespace

std::optional<TimeToHeal> time_to_heal(const RecordedSweep& before, const RecordedSweep& after,
                                       std::chrono::steady_clock::time_point fault) {
    const Fabric& fabric = after.fabric;
    ForwardingTables tables = FabricMatch(fabric, before.fabric).carry(before.tables.unicast);
    std::vector<EndpointId> senders;  // one for each switch
    for (const EndpointId id : fabric.hosts()) {
        if (senders.empty() || fabric.endpoints()[senders.back()].at != fabric.endpoints()[id].at)
            senders.push_back(id);
    }

    // By LID: how many of the senders are known to reach it.
    std::vector<std::size_t> served(tables.lid_count(), senders.size());
    const auto is_served = [&](std::size_t lid) {
        std::size_t& next = served[lid];
        while (next < senders.size() &&
               follow_path(fabric, tables, senders[next], static_cast<Lid>(lid)).end == PathEnd::Arrives)
            ++next;
        return next == senders.size();
    };
    std::size_t broken = 0;
    for (const EndpointId id : fabric.hosts()) {
        const Endpoint& host = fabric.endpoints()[id];
        for (unsigned offset = 0; offset < host.lid_count; ++offset) {
            served[raw(host.lid_at(offset))] = 0;
            broken += !is_served(raw(host.lid_at(offset)));
        }
    }

    TimeToHeal time;
    for (auto block = after.blocks.begin(); broken > 0 && block != after.blocks.end(); ++block) {
        time = {std::chrono::duration<double>(block->time - fault).count(), time.blocks + 1};
        const SwitchId at = fabric.find_switch(static_cast<Guid>(block->guid));
        const std::size_t first = std::size_t{block->number} * kLidsPerBlock;
        for (std::size_t lid = first; at != kNone && lid < std::min(first + kLidsPerBlock, served.size());
             ++lid) {
            tables.set(at, static_cast<Lid>(lid), static_cast<Port>(block->ports[lid - first]));
            broken -= served[lid] < senders.size() && is_served(lid);
        }
    }
    time.floor_seconds = time.blocks * seconds_for_a_block(after.blocks);
    return broken == 0 ? std::optional(time) : std::nullopt;
}

}  // namespace ibweave
