#include "routing/repair/baseline.h"

#include <algorithm>
#include <cmath>

namespace ibweave {
namespace {

// Whole numbers, so that the sum is the same in any order.
double total_gbps(const SwitchGraph& graph) {
    double sum = 0;
    for (const Link& link : graph.all_links())
        sum += std::round(graph.fabric().cable_of(link.channel).rate.gbps());
    return sum;
}

}  // namespace

Baseline Baseline::of(const Solution& fresh) {
    const Problem& problem = *fresh.routes->problem;
    const Strategy& strategy = *fresh.strategy;
    return {strategy.name,
            strategy.paths,
            static_cast<bool>(strategy.formula),
            fresh.peaks,
            problem.fabric().hosts().size(),
            total_gbps(problem.graph),
            fresh.served};
}

std::optional<Baseline> Baseline::carried_to(const Problem& problem) const {
    const auto then = static_cast<double>(hosts), now = static_cast<double>(problem.fabric().hosts().size());
    // In a small fabric the peak does not grow smoothly with the hosts, and a full routing is cheap. In a
    // tiny one it also varies by chance, so that a master that takes over would judge the tables otherwise.
    const std::size_t round_effort = hosts * problem.tree_effort();
    if (round_effort <= problem.budget.tiny_round) return std::nullopt;
    const bool is_small = round_effort <= problem.budget.small_round;
    const double most_change = is_small ? 1 : problem.tuning.reroute.mass_boot_share * then;
    if (peaks.size() != problem.classes.size() || std::abs(now - then) >= most_change ||
        total_gbps(problem.graph) > gbps ||
        !std::ranges::equal(served, problem.demand.possible().classes, {}, &ClassResult::kind,
                            &DemandClass::kind))
        return std::nullopt;
    Baseline carried = *this;
    for (double& peak : carried.peaks) peak *= now * now / (then * then);
    return carried;
}

}  // namespace ibweave
