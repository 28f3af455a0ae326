#include "ibweave/simulation.h"

#include "api/access.h"
#include "sim/run/simulate.h"

namespace ibweave {
namespace {

sim::Traffic traffic_for(const Fabric& fabric, const v1::SimulationOptions& options,
                         const v1::Demand& demand) {
    using Kind = sim::PatternKind;
    // In the order of v1::Traffic.
    constexpr std::array kKinds{Kind::Uniform,  Kind::Shift,         Kind::Permutation,
                                Kind::AllToAll, Kind::RingAllReduce, Kind::HotSpot};
    sim::Pattern pattern{.kind = kKinds.at(raw(options.traffic)), .seed = options.seed};
    if (!demand.jobs.empty() && !demand.flows.empty())
        throw Error("the demand has jobs and flows; simulate one or the other");
    Warnings warnings;
    const Workload workload = workload_of(fabric, demand, warnings);
    if (!warnings.empty()) throw Error("{}", warnings.front());
    if (!demand.flows.empty()) return sim::make_flow_traffic(fabric, workload.flows);
    if (demand.jobs.empty()) return sim::make_traffic(fabric, pattern);
    if (pattern.kind != Kind::AllToAll) pattern.kind = Kind::RingAllReduce;
    return sim::make_job_traffic(workload.jobs, pattern);
}

}  // namespace

v1::Simulation v1::simulate(const Tables& tables, const SimulationOptions& options, const Demand& demand) {
    return with_public_errors([&, content = Access::of(tables)] {
        const sim::SimResult result =
            sim::simulate(content.fabric, content.tables, traffic_for(content.fabric, options, demand),
                          {.load = options.load,
                           .warmup = options.warmup,
                           .duration = options.duration,
                           .seed = options.seed,
                           .congestion_control = options.congestion_control});
        return Simulation{.throughput = result.all.throughput,
                          .slowest = result.all.slowest,
                          .median_latency_us = result.all.latency.p50,
                          .p99_latency_us = result.all.latency.p99,
                          .lost_packets = result.packets.lost,
                          .deadlocked = result.deadlock.has_value()};
    });
}

}  // namespace ibweave
