#pragma once

#include "sim/packet_pool.h"
#include "sim/tally.h"

namespace ibweave::sim {

// What the hosts, the switches and the flow control of one run share.
struct NetworkState {
    explicit NetworkState(const Scenario& of)
        : scenario(of),
          cable_delay(of.ticks(of.options.cable_delay_ns)),
          hop_delay(cable_delay + of.ticks(of.options.switch_delay_ns)),
          links(of),
          tally(of),
          events(hop_delay + links.slowest_packet_ticks()) {}

    Tick now() const { return events.now(); }

    const Scenario& scenario;
    Tick cable_delay;
    Tick hop_delay;  // through a cable and a switch's pipeline
    Links links;
    Tally tally;
    EventWheel events;
    PacketPool packets;
};

}  // namespace ibweave::sim
