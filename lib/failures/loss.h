// The single parts that a fabric can lose.
#pragma once

#include "fabric/fabric.h"

namespace ibweave::failures {

// A switch, or a cable between two switches. The other index is kNone.
struct Loss {
    SwitchId at = kNone;
    CableId cable = kNone;

    bool is_switch() const { return at != kNone; }
    bool operator==(const Loss&) const = default;
};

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
