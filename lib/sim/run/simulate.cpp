#include "sim/run/simulate.h"

#include "sim/hosts/streams.h"

namespace ibweave::sim {

SimResult simulate(const Fabric& fabric, const Tables& tables, const Traffic& traffic,
                   const SimOptions& options, const SimProgress& progress, Supervisor* supervisor) {
    const Scenario scenario(fabric, tables, traffic, options);
    NetworkState state(scenario);
    Streams streams(state);
    Network network(state, streams, supervisor);
    network.run(progress);
    return network.result(scenario.end());
}

ScheduleResult simulate(const Fabric& fabric, const Tables& tables, Schedule& schedule,
                        const RankPlaces& places, const LogGp& hosts, const SimOptions& options,
                        const SimProgress& progress) {
    const Scenario scenario(fabric, tables, places.traffic, options);
    NetworkState state(scenario);
    Ranks ranks(state, schedule, places, hosts);
    Network network(state, ranks);
    network.run(progress);
    RanksResult ended = ranks.result();
    return {network.result(scenario.ticks(ended.end_ns)), std::move(ended)};
}

}  // namespace ibweave::sim
