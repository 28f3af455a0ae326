#include "failures/rerouter.h"

#include <algorithm>

#include "analysis/metrics/demand_figures.h"
#include "analysis/metrics/link_speeds.h"
#include "fabric/fabric_match.h"
#include "topology/mismatch.h"

namespace ibweave::failures {
namespace {

// On a smaller fabric every reroute is cheap. Known traffic and tenants are served by a whole routing only.
bool is_worth_a_quick_repair(const RoutedFabric& routed) {
    constexpr std::size_t kLargestCheapRound = 100'000;
    return Round(routed.fabric).effort() > kLargestCheapRound && !routed.request.workload &&
           routed.request.partitions.empty() && Healer::can_heal(routed);
}

}  // namespace

Rerouter::Rerouter(const Fabric& fabric, std::vector<Engine> engines, const Request& request,
                   const Previous* previous)
    : engines_(std::move(engines)),
      intact_(settled(fabric, request, previous)),
      round_(fabric),
      fastest_gbps_(fastest_link_gbps(fabric)) {
    const std::vector<Bottleneck> corners = find_bottlenecks(SwitchGraph::usable(intact_->fabric));
    const std::vector<SwitchId> aside = switches_behind(corners);
    for (const Bottleneck& corner : corners) bottlenecks_.push_back(corner.words(fabric));
    for (const SwitchId at : aside) set_aside_.push_back(fabric.switches()[at].guid);
    intact_peak_ = peak_of(*intact_, request.options.threads);
    try {
        if (is_worth_a_quick_repair(*intact_)) quick_.emplace(intact_, aside);
    } catch (const Mismatch&) {
        return;  // tables that were kept as they are may have a rule that does not join all switches
    }
}

bool Rerouter::may_take_seconds() const {
    const Baseline& baseline = intact_->routing.state.baseline;
    return baseline.paths == Paths::Detours && !baseline.has_formula;
}

Aftermath Rerouter::soon_after(Loss loss, unsigned threads) const {
    const Fabric& fabric = intact_->fabric;
    const std::optional<QuickRepair::Estimate> loads = quick_ ? quick_->loads_after(loss) : std::nullopt;
    if (!loads) return quick_ && may_take_seconds() ? afresh_after(loss, threads) : after(loss, threads);
    // It repairs, balances and counts the broken trees, which comes to about a round.
    return {.peak = peak_of(fabric, loads->all, loads->rest),
            .effort = round_.without(fabric, loss).effort(),
            .by = Reckoning::QuickRepair};
}

Aftermath Rerouter::after(Loss loss, unsigned threads) const {
    const Previous previous = intact_->as_previous();
    return routed_after(loss, threads, &previous);
}

Aftermath Rerouter::afresh_after(Loss loss, unsigned threads) const {
    Aftermath aftermath = routed_after(loss, threads, nullptr);
    aftermath.by = Reckoning::FullRouting;
    return aftermath;
}

Aftermath Rerouter::routed_after(Loss loss, unsigned threads, const Previous* previous) const {
    const Fabric& whole = intact_->fabric;
    const Fabric left(loss.is_switch() ? without(whole.plan(), {whole.switches()[loss.at].node}, {})
                                       : without(whole.plan(), {}, {loss.cable}));
    Request request = intact_->request;
    const FabricMatch match(whole, left);
    request.roles = request.roles.matched(match);
    if (request.workload) request.workload = request.workload->matched(match);
    request.progress = {};
    request.options.threads = threads;
    try {
        const std::shared_ptr<const RoutedFabric> routed = settled(left, request, previous);
        return {.peak = peak_of(*routed, threads), .effort = routing_effort(*routed)};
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

PeakLoad Rerouter::peak_of(const Fabric& fabric, const std::vector<double>& load,
                           const std::vector<double>& of_rest) const {
    std::vector<double> speeds = link_gbps(fabric);
    for (double& speed : speeds) speed /= fastest_gbps_;
    return {load.empty() ? 0 : std::ranges::max(load), peak_by_speed(load, speeds),
            peak_by_speed(of_rest, speeds)};
}

PeakLoad Rerouter::peak_of(const RoutedFabric& routed, unsigned threads) const {
    const Fabric& fabric = routed.fabric;
    std::vector<SwitchId> aside;
    for (const Guid guid : set_aside_) {
        if (const SwitchId at = fabric.find_switch(guid); at != kNone) aside.push_back(at);
    }
    return peak_of(fabric, routed.routing.verdict.load,
                   set_aside_.empty() ? std::vector<double>()
                                      : loads_without(fabric, routed.routing.tables.unicast, aside, threads));
}

}  // namespace ibweave::failures
