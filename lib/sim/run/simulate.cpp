#include "sim/run/simulate.h"

#include "analysis/verify/judgement.h"
#include "base/error.h"
#include "sim/hosts/streams.h"

namespace ibweave::sim {

SimOptions following_groups(const Tables& tables, SimOptions options) {
    if (options.adaptive == nullptr && tables.unseen.hides_routes()) {
        throw Error("{}; {}, or let `simulate --adaptive` assume the groups",
                    hidden_route_words(tables.unseen), kHiddenRoutesAdvice);
    }
    if (options.adaptive == nullptr) options.adaptive = tables.adaptive.get();
    return options;
}

SimResult simulate(const Fabric& fabric, const Tables& tables, const Traffic& traffic,
                   const SimOptions& options, const SimProgress& progress, Supervisor* supervisor) {
    const SimOptions followed = following_groups(tables, options);
    const Scenario scenario(fabric, tables, traffic, followed);
    NetworkState state(scenario);
    Streams streams(state);
    Network network(state, streams, supervisor);
    network.run(progress);
    return network.result(scenario.end());
}

ScheduleResult simulate(const Fabric& fabric, const Tables& tables, Schedule& schedule,
                        const RankPlaces& places, const LogGp& hosts, const SimOptions& options,
                        const SimProgress& progress) {
    const SimOptions followed = following_groups(tables, options);
    const Scenario scenario(fabric, tables, places.traffic, followed);
    NetworkState state(scenario);
    Ranks ranks(state, schedule, places, hosts);
    Network network(state, ranks);
    network.run(progress);
    RanksResult ended = ranks.result();
    return {network.result(scenario.ticks(ended.end_ns)), std::move(ended)};
}

}  // namespace ibweave::sim
