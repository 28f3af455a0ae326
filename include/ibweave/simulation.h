// Sends packets through tables, in the model of docs/simulator.md with `voq` switches. Any number of threads
// may simulate at once.
#pragma once

#include "ibweave/demand.h"
#include "ibweave/tables.h"

namespace ibweave::v1 {

// Named as by `ibweave simulate --traffic`.
enum class Traffic { Uniform, Shift, Permutation, AllToAll, Ring, HotSpot };

struct SimulationOptions {
    Traffic traffic = Traffic::Uniform;
    double load = 1;                          // what each host offers, as a share of its line rate
    std::string congestion_control = "none";  // see docs/congestion.md; others need a warm-up of about 20,000
    unsigned warmup = 3000;                   // in the time of one packet on the fastest link
    unsigned duration = 3000;
    std::uint64_t seed = 1;
};

struct Simulation {
    double throughput = 0;  // as a share of the senders' line rates
    double slowest = 0;     // the same for the sender that got least
    double median_latency_us = 0;
    double p99_latency_us = 0;
    std::uint64_t lost_packets = 0;
    bool deadlocked = false;
};

// With flows in the demand, only those run. With jobs, each runs a ring, or all-to-all if that is the
// traffic. The same input gives the same result. A deadlock or a loss is a result too. Throws Error on an
// option past its limits, and on a demand that has both jobs and flows or names a host that the fabric lacks.
Simulation simulate(const Tables& tables, const SimulationOptions& options = {}, const Demand& demand = {});

}  // namespace ibweave::v1
