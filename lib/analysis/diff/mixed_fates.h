// What can become of the packets to one LID while each switch may use either of two ports.
#pragma once

#include <span>
#include <vector>

#include "fabric/update_plan.h"

namespace ibweave::analysis {

// In order of gravity.
enum class Worst : std::uint8_t { Unseen, Arrives, InDoubt, Dropped, Loops };

// It follows only the routes that it is asked for. The fabric and the hindrances must outlive it.
class MixedFates {
public:
    MixedFates(const Fabric& fabric, const Hindrances& hindrances)
        : fabric_(fabric), hindrances_(hindrances) {}

    // The ports must stay as they are until the next begin().
    void begin(Lid lid, std::span<const Port> first, std::span<const Port> second);
    void begin(Lid lid, std::span<const Port> ports) { begin(lid, ports, ports); }

    Worst of(SwitchId at) { return worst_[at] != Worst::Unseen ? worst_[at] : follow(at); }

private:
    Worst follow(SwitchId at);
    Worst by(SwitchId at, Port port);

    const Fabric& fabric_;
    const Hindrances& hindrances_;
    EndpointId destination_ = kNone;
    std::span<const Port> first_, second_;
    std::span<const Doubt> doubts_;
    std::vector<Worst> worst_;
};

}  // namespace ibweave::analysis
