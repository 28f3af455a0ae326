#include "failures/quick_repair.h"

#include <algorithm>

#include "analysis/metrics/demand_figures.h"
#include "routing/repair/repair.h"
#include "routing/repair/tree_repair.h"

namespace ibweave::failures {
namespace {

// Only the peak is asked for, and a loss that raises the bound must not use up the effort of a full routing.
Budget for_an_estimate(Budget budget) {
    constexpr std::size_t kEstimateEffort = 200'000;
    budget.most_pairings = 1;
    budget.lowering_effort = budget.lowering_effort_after_detours = kEstimateEffort;
    return budget;
}

template <class Combine>
void combine_loads(Loads& loads, const Loads& other, Combine combine) {
    std::ranges::transform(loads, other, loads.begin(), combine);
}

}  // namespace

QuickRepair::QuickRepair(const std::shared_ptr<const RoutedFabric>& intact, std::vector<SwitchId> aside)
    : intact_(*intact),
      aside_(std::move(aside)),
      healer_(intact),
      problem_(intact->fabric, intact->request.roles, intact->routing.state.layers, 1, intact->request.tuning,
               for_an_estimate(intact->request.budget), {}, intact->request.demand_sources()),
      routes_(problem_, intact->routing.state.rule) {
    routes_.tables = intact->routing.tables.unicast;
    for (const HostClass& hosts : problem_.classes) loads_.push_back(loads_of(routes_, hosts));
}

// Healing takes the fewest blocks, however long the way. So each tree is repaired anew, by the loads, and the
// healed one stays only where that leaves a host out.
Loads QuickRepair::repair(Work& work, std::size_t host_class, const HostClass& broken) const {
    Loads others = loads_[host_class], growing = others;
    combine_loads(others, loads_of(routes_, broken), std::minus());
    TreeRepair repair(work.routes, growing, intact_.routing.state.baseline.paths == Paths::Detours);
    for (const Destination& to : broken) {
        const Tree tree = work.routes.tree(to);
        const ConstTree old = routes_.tree(to);
        const std::vector<Port> healed(tree.begin(), tree.end());
        std::ranges::copy(old, tree.begin());
        repair.repair_round(to, old, work.gone);
        bool serves_all = true;
        for (SwitchId at{0}; at < tree.size(); ++at) {
            if (tree[at] != kNoPort) continue;
            serves_all &= problem_.graph.hosts(at) == 0 || std::ranges::binary_search(work.gone, at);
            tree[at] = old[at];
        }
        if (!serves_all) std::ranges::copy(healed, tree.begin());
    }
    combine_loads(others, loads_of(work.routes, broken), std::plus());
    return others;
}

// As a reroute does: first among the routes that were broken, and among all only if that falls short.
Loads QuickRepair::balance(Work& work, std::size_t host_class) const {
    const auto is_gone = [&](const Destination& to) { return std::ranges::binary_search(work.gone, to.at); };
    HostClass hosts, broken, gone;
    for (const Destination& to : problem_.classes[host_class]) {
        (is_gone(to) ? gone : hosts).push_back(to);
        if (work.is_broken[to.endpoint]) broken.push_back(to);
    }
    Loads loads = repair(work, host_class, broken);
    combine_loads(loads, loads_of(routes_, gone), std::minus());

    const Baseline& baseline = intact_.routing.state.baseline;
    const double aim = baseline.peaks.at(host_class);
    const double highest = tolerated_peak(problem_, aim, intact_.request.options.rebalance_threshold);
    const PeakLimits limits = repair_limits(baseline, (aim + highest) / 2);
    if (!broken.empty()) lower_peak(work.routes, broken, loads, limits);
    if (!hosts.empty() && problem_.model.peak(loads) > highest) lower_peak(work.routes, hosts, loads, limits);
    if (std::ranges::none_of(work.gone, [&](SwitchId at) { return problem_.graph.hosts(at) > 0; }))
        return loads;

    // The problem still has the hosts that are cut off, so only now do they stop sending.
    for (const Destination& to : hosts) {
        for (const SwitchId at : work.gone) work.routes.tree(to)[at] = kNoPort;
    }
    return loads_of(work.routes, hosts);
}

std::optional<QuickRepair::Estimate> QuickRepair::loads_after(Loss loss) const {
    const Fabric& fabric = problem_.fabric();
    const std::optional<Cure> cure = healer_.unchecked_cure(loss.links_in(fabric));
    if (!cure) return std::nullopt;
    Work work{routes_, std::vector<bool>(fabric.endpoints().size())};
    work.routes.rule = cure->rule ? *cure->rule : cure->order.rule();
    for (const Stage& stage : std::span(cure->stages).first(cure->host_stages)) {
        stage.apply(work.routes.tables);
        for (const EntryWrite& write : stage.writes) work.is_broken[fabric.endpoint_of(write.lid)] = true;
    }
    for (SwitchId at{0}; at < fabric.switches().size(); ++at) {
        if (cure->is_gone[at]) work.gone.push_back(at);
    }
    Loads sum(problem_.graph.channel_count());
    for (std::size_t i = 0; i < problem_.classes.size(); ++i)
        combine_loads(sum, balance(work, i), std::plus());
    if (aside_.empty()) return Estimate{std::move(sum)};
    // The sum is of the traffic that routing balances, so only the other is left to count.
    if (!problem_.demand.possible().bottlenecks.empty())
        return Estimate{loads_without(fabric, work.routes.tables, work.gone, 1), std::move(sum)};
    work.gone.insert(work.gone.end(), aside_.begin(), aside_.end());
    return Estimate{std::move(sum), loads_without(fabric, work.routes.tables, work.gone, 1)};
}

}  // namespace ibweave::failures
