// A deterministic packet-level model of an InfiniBand fabric. docs/simulator.md states its assumptions.
#pragma once

#include "sim/ranks/ranks.h"
#include "sim/run/network.h"

namespace ibweave::sim {

// Both throw Error on options past their limits, and on traffic that does not join two hosts with LIDs.
SimResult simulate(const Fabric& fabric, const Tables& tables, const Traffic& traffic,
                   const SimOptions& options, const SimProgress& progress = {},
                   Supervisor* supervisor = nullptr);

struct ScheduleResult {
    SimResult network;  // from the start until the last rank has ended
    RanksResult ranks;
};

// The options' load, warm-up and duration do not count.
ScheduleResult simulate(const Fabric& fabric, const Tables& tables, Schedule& schedule,
                        const RankPlaces& places, const LogGp& hosts, const SimOptions& options,
                        const SimProgress& progress = {});

}  // namespace ibweave::sim
