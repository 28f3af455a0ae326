#include "failures/effort.h"

#include <algorithm>

namespace ibweave::failures {
namespace {

std::size_t lids_of(std::span<const Endpoint> endpoints) {
    std::size_t lids = 0;
    for (const Endpoint& endpoint : endpoints) lids += endpoint.lid_count;
    return lids;
}

}  // namespace

Round::Round(const Fabric& fabric)
    : links_(std::ranges::count_if(fabric.channels(), &Channel::joins_switches)),
      lids_(lids_of(fabric.endpoints())),
      channels_(fabric.channels().size()) {}

Round Round::without(const Fabric& fabric, Loss loss) const {
    Round left = *this;
    left.links_ -= std::min(links_, 2 * loss.links_in(fabric).size());
    if (!loss.is_switch()) return left;
    const Switch& gone = fabric.switches()[loss.at];
    left.lids_ -= lids_of(std::span(fabric.endpoints()).subspan(gone.self, gone.endpoint_count));
    left.channels_ -= fabric.ports(loss.at).size();
    return left;
}

std::size_t routing_effort(const RoutedFabric& routed) {
    // The trials of strategies with detours take this many rounds, until their budget caps them.
    constexpr std::size_t kTrialRounds = 200, kMostTrialEffort = 300'000'000, kFinalRounds = 4;
    const std::size_t round = Round(routed.fabric).effort();
    if (std::ranges::count(routed.routing.choice.candidates, Paths::Detours, &StrategyResult::paths) == 0)
        return round;
    return kFinalRounds * round + std::min(kTrialRounds * round, kMostTrialEffort);
}

}  // namespace ibweave::failures
