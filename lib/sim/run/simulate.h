// A deterministic packet-level model of an InfiniBand fabric. docs/simulator.md states its assumptions.
#pragma once

#include "sim/ranks/ranks.h"
#include "sim/run/network.h"

namespace ibweave::sim {

// The options as simulate() takes them: with the tables' captured groups, unless they name their own. Throws
// Error if they name none, and the tables hide routes.
SimOptions following_groups(const Tables& tables, SimOptions options);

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
