// A subnet manager's place in a run. It sees nothing but the ports' counters.
#pragma once

#include "fabric/port_counters.h"

namespace ibweave::sim {

class Supervisor {
public:
    virtual ~Supervisor() = default;

    // In packet times.
    virtual unsigned poll_period() const = 0;
    virtual const Sides& sides() const = 0;
    virtual void note_counters(CounterSample sample) = 0;
    // About every hundred packet times. Only here may it change the run's forwarding tables.
    virtual void step() = 0;
    // Whether the switches should mark as hard as they can.
    virtual bool throttles() const = 0;
};

}  // namespace ibweave::sim
