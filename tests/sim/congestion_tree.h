#pragma once

#include <fmt/format.h>

#include "tests/sim/rig.h"

namespace ibweave::sim {

// A row of switches S0.. with wide cables. The first flow is the victim's, from one end to the other. The
// others go to one hot host at the last switch, from the switches before it and from beside it.
//
//   victim, far.. --- S0 === S1 --- peer, hot, near..
struct CongestionTree {
    unsigned far = 2;
    unsigned near = 2;
    unsigned hops = 1;
    std::uint8_t trunk_width = 8;
    SignallingRate speed = LinkRate{}.speed;

    Rig rig(const char* control = "none") const {
        const auto at = [](unsigned place) { return fmt::format("S{}", place); };
        Sketch sketch;
        for (unsigned place = 0; place < hops; ++place)
            sketch.cable(at(place), at(place + 1), {.width = trunk_width});
        sketch.adapter("victim", at(0)).adapter("peer", at(hops)).adapter("hot", at(hops));
        for (unsigned i = 0; i < far + near; ++i)
            sketch.adapter(fmt::format("sender{}", i), at(i < far ? i % hops : hops));
        FabricPlan plan = sketch.plan();
        for (Cable& cable : plan.cables) cable.rate.speed = speed;

        Rig made(std::move(plan));
        made.flow("victim", "peer");
        for (unsigned i = 0; i < far + near; ++i)
            made.flow(fmt::format("sender{}", i), "hot").traffic.streams.back().hot = true;
        made.options = {.queues = "voq", .congestion_control = control};
        if (made.options.congestion_control != "none") made.options.warmup = kWarmupWithControl;
        return made;
    }
};

}  // namespace ibweave::sim
