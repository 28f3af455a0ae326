#include "analysis/diff/entry_diff.h"

#include <algorithm>
#include <bitset>

namespace ibweave {
namespace {

using BlockSet = std::bitset<kMaxUnicastLid / kLidsPerBlock + 1>;

}  // namespace

ChangeCounts& ChangeCounts::operator+=(const ChangeCounts& more) {
    for (const auto field : {&ChangeCounts::entries, &ChangeCounts::host_entries,
                             &ChangeCounts::entries_added, &ChangeCounts::entries_removed,
                             &ChangeCounts::blocks, &ChangeCounts::sl2vl_maps, &ChangeCounts::arbitration}) {
        this->*field += more.*field;
    }
    return *this;
}

EntryDiff::EntryDiff(const Fabric& old_fabric, const ForwardingTables& old_tables, const Fabric& fabric,
                     const ForwardingTables& tables)
    : fabric_(fabric),
      old_tables_(old_tables),
      tables_(tables),
      was_(fabric, old_fabric),
      delta_(was_.carry(old_tables), tables) {
    const FabricMatch now(old_fabric, fabric);
    for (const Endpoint& old : old_fabric.endpoints()) {
        for (unsigned offset = 0; offset < old.lid_count; ++offset) {
            if (now.lid(old.lid_at(offset)) == kNoLid) gone_.push_back(old.lid_at(offset));
        }
    }
}

std::vector<EntryChange> EntryDiff::changes(SwitchId at) const {
    const SwitchId old = was_.switches[at];
    if (old == kNone) return {};
    std::vector<EntryChange> changes;
    delta_.for_each_entry(at, [&](Lid lid) {
        if (fabric_.endpoint_of(lid) == kNone) return;
        const Lid was = was_.lid(lid);
        changes.push_back(
            {was, lid, was == kNoLid ? kNoPort : old_tables_.port(old, was), tables_.port(at, lid)});
    });
    std::ranges::stable_sort(changes, std::less<std::uint32_t>(), [&](const EntryChange& change) {
        return fabric_.endpoint_of(change.lid_after);
    });
    for (const Lid lid : gone_) {
        if (old_tables_.port(old, lid) != kNoPort)
            changes.push_back({lid, kNoLid, old_tables_.port(old, lid)});
    }
    return changes;
}

ChangeCounts EntryDiff::counts(SwitchId at) const {
    const SwitchId old = was_.switches[at];
    if (old == kNone) return {};
    ChangeCounts counts;
    BlockSet blocks;
    delta_.for_each_entry(at, [&](Lid lid) {
        const EndpointId owner = fabric_.endpoint_of(lid);
        if (owner == kNone) return;
        const bool is_shared = was_.lid(lid) != kNoLid;
        ++(is_shared ? counts.entries : counts.entries_added);
        counts.host_entries += is_shared && fabric_.endpoints()[owner].is_host();
        blocks.set(raw(lid) / kLidsPerBlock);
    });
    for (const Lid lid : gone_) {
        if (old_tables_.port(old, lid) == kNoPort) continue;
        ++counts.entries_removed;
        blocks.set(raw(lid) / kLidsPerBlock);
    }
    counts.blocks = blocks.count();
    return counts;
}

ChangeCounts EntryDiff::total() const {
    ChangeCounts total;
    for (SwitchId at{0}; at < was_.switches.size(); ++at) total += counts(at);
    return total;
}

std::size_t EntryDiff::shared_switches() const {
    return std::ranges::count_if(was_.switches, [](SwitchId old) { return old != kNone; });
}

std::uint64_t EntryDiff::entries_compared() const {
    return shared_switches() * (was_.lids.size() - std::ranges::count(was_.lids, kNoLid));
}

std::uint64_t EntryDiff::blocks_compared() const {
    BlockSet blocks;
    for (std::size_t lid = 0; lid < was_.lids.size(); ++lid) {
        if (fabric_.endpoint_of(static_cast<Lid>(lid)) != kNone) blocks.set(lid / kLidsPerBlock);
    }
    for (const Lid lid : gone_) blocks.set(raw(lid) / kLidsPerBlock);
    return shared_switches() * blocks.count();
}

}  // namespace ibweave
