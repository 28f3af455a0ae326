// Adaptive routing: a switch picks among the ports of the destination's group.
#pragma once

#include <memory>

#include "sim/network_state.h"

namespace ibweave::sim {

class PortChoice {
public:
    virtual ~PortChoice() = default;
    // `entry` is the port of the forwarding table.
    virtual Port choose(const Packet& packet, const LinkState& in, Port entry) = 0;
};

// By credits, for each packet or after the options' silence.
std::unique_ptr<PortChoice> make_adaptive_choice(NetworkState& state);

}  // namespace ibweave::sim
