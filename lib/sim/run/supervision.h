// Keeps the counters of the simulated ports as devices do, and shows them to a Supervisor.
#pragma once

#include "sim/network_state.h"
#include "sim/run/supervisor.h"

namespace ibweave::sim {

class Supervision {
public:
    Supervision(NetworkState& state, Supervisor& supervisor);

    // Before the links restart their own counts.
    void carry_counts_over();
    void step();

private:
    struct Ticks {
        Tick busy = 0;
        Tick blocked = 0;
    };

    Ticks ticks_of(LinkId link) const;
    CounterSample sample() const;

    NetworkState& state_;
    Supervisor& supervisor_;
    std::vector<Ticks> carried_;  // by link
    Tick next_poll_ = 0;
};

}  // namespace ibweave::sim
