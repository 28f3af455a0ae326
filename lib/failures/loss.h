// The single parts that a fabric can lose.
#pragma once

#include "fabric/fabric.h"

namespace ibweave::failures {

// A switch, or a cable between two switches. The other index is kNone.
struct Loss {
    SwitchId at = kNone;
    CableId cable = kNone;

    bool is_switch() const { return at != kNone; }
    // The cables between switches that go with it.
    std::vector<CableId> links_in(const Fabric& fabric) const {
        if (!is_switch()) return {cable};
        std::vector<CableId> cables;
        for (const Channel& port : fabric.ports(at)) {
            if (port.joins_switches()) cables.push_back(port.cable);
        }
        return cables;
    }
    bool operator==(const Loss&) const = default;
};

// In order of GUID and port, whatever the order of the file.
inline std::vector<Loss> all_losses(const Fabric& fabric) {
    std::vector<Loss> losses;
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) losses.push_back({.at = at});
    for (const Channel& channel : fabric.channels()) {
        if (channel.joins_switches() && channel.from < channel.to) losses.push_back({.cable = channel.cable});
    }
    return losses;
}

template <class Value>
struct ByLoss {
    explicit ByLoss(const Fabric& fabric)
        : switches(fabric.switches().size()), cables(fabric.plan().cables.size()) {}

    const Value& operator[](Loss loss) const {
        return loss.is_switch() ? switches[loss.at] : cables[loss.cable];
    }

    ListBy<SwitchId, Value> switches;
    ListBy<CableId, Value> cables;
};

}  // namespace ibweave::failures
