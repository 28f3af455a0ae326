#pragma once

#include <span>
#include <vector>

#include "fabric/fabric.h"

namespace ibweave {

// Every switch's linear forwarding table (LFT). Stored LID by LID, because routing and checking both
// work on one destination at a time. An entry may name a port that the switch lacks.
class ForwardingTables {
public:
    ForwardingTables() = default;
    // LIDs 0 to fabric.top_lid(), all kNoPort.
    explicit ForwardingTables(const Fabric& fabric)
        : ForwardingTables(fabric.switches().size(), raw(fabric.top_lid()) + 1) {}
    ForwardingTables(std::size_t switch_count, std::size_t lid_count)
        : switch_count_(switch_count), lid_count_(lid_count), ports_(switch_count * lid_count, kNoPort) {}

    // The output port at each switch. `lid` must be below lid_count().
    std::span<Port> toward(Lid lid) { return {ports_.data() + raw(lid) * switch_count_, switch_count_}; }
    std::span<const Port> toward(Lid lid) const {
        return {ports_.data() + raw(lid) * switch_count_, switch_count_};
    }
    Port port(SwitchId at, Lid lid) const { return raw(lid) < lid_count_ ? toward(lid)[at] : kNoPort; }
    void set(SwitchId at, Lid lid, Port port) { toward(lid)[at] = port; }

    std::size_t switch_count() const { return switch_count_; }
    std::size_t lid_count() const { return lid_count_; }
    bool operator==(const ForwardingTables&) const = default;

private:
    std::size_t switch_count_ = 0;
    std::size_t lid_count_ = 0;
    std::vector<Port> ports_;
};

}  // namespace ibweave
