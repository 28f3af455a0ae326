#include "failures/rerouter.h"

#include <algorithm>

#include "analysis/metrics/link_speeds.h"
#include "fabric/fabric_match.h"

namespace ibweave::failures {

std::size_t routing_effort(const RoutedFabric& routed) {
    // The trials of strategies with detours take this many rounds, until their budget caps them.
    constexpr std::size_t kTrialRounds = 200, kMostTrialEffort = 300'000'000, kFinalRounds = 4;
    const Fabric& fabric = routed.fabric;
    const std::size_t links = std::ranges::count_if(fabric.channels(), &Channel::joins_switches);
    std::size_t lids = 0;
    for (const Endpoint& endpoint : fabric.endpoints()) lids += endpoint.lid_count;
    const std::size_t round = links * lids + Budget::kEffortPerSwitch * fabric.channels().size();
    if (std::ranges::count(routed.routing.choice.candidates, Paths::Detours, &StrategyResult::paths) == 0)
        return round;
    return kFinalRounds * round + std::min(kTrialRounds * round, kMostTrialEffort);
}

Rerouter::Rerouter(const Fabric& fabric, std::vector<Engine> engines, const Request& request,
                   const Previous* previous)
    : engines_(std::move(engines)),
      intact_(settled(fabric, request, previous)),
      fastest_gbps_(fastest_link_gbps(fabric)) {}

Aftermath Rerouter::after(Loss loss, unsigned threads) const {
    const Fabric& whole = intact_->fabric;
    const Fabric left(loss.is_switch() ? without(whole.plan(), {whole.switches()[loss.at].node}, {})
                                       : without(whole.plan(), {}, {loss.cable}));
    Request request = intact_->request;
    const FabricMatch match(whole, left);
    request.roles = request.roles.matched(match);
    if (request.workload) request.workload = request.workload->matched(match);
    request.progress = {};
    request.options.threads = threads;
    const Previous previous = intact_->as_previous();
    try {
        const std::shared_ptr<const RoutedFabric> routed = settled(left, request, &previous);
        return {.peak = peak_of(*routed), .effort = routing_effort(*routed)};
    } catch (const Refusal& refusal) {
        return {.refusal = refusal.what(), .effort = routing_effort(*intact_)};
    }
}

std::shared_ptr<const RoutedFabric> Rerouter::settled(const Fabric& fabric, const Request& request,
                                                      const Previous* previous) const {
    const Settled result = settle(fabric, engines_, request, previous);
    if (!result.routed) throw Refusal("{}", fmt::join(result.refusals, "; "));
    return result.routed;
}

PeakLoad Rerouter::peak_of(const RoutedFabric& routed) const {
    const Verdict& verdict = routed.routing.verdict;
    PeakLoad peak{.pairs = verdict.peak_load};
    for (ChannelId id{0}; id < verdict.load.size(); ++id) {
        if (verdict.load[id] == 0) continue;
        const double speed = routed.fabric.cable_of(id).rate.gbps() / fastest_gbps_;
        peak.by_speed = std::max(peak.by_speed, verdict.load[id] / speed);
    }
    return peak;
}

}  // namespace ibweave::failures
