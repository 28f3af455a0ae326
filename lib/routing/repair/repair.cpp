#include "routing/repair/repair.h"

#include <algorithm>

#include "routing/balance/entry_mover.h"
#include "routing/balance/rounds.h"
#include "routing/balance/search_bound.h"
#include "routing/repair/tree_repair.h"

namespace ibweave {

double tolerated_peak(const Problem& problem, double baseline_peak, double tolerance) {
    return std::max(tolerance * baseline_peak, baseline_peak + problem.demand.leading().heaviest);
}

Repair::Repair(const Problem& problem, const OldRoutes& old, const Baseline& baseline, const Routes* fresh)
    : problem_(problem),
      old_(old),
      baseline_(baseline),
      fresh_(fresh),
      detours_(baseline.paths == Paths::Detours) {}

// A fault may have raised the lower bound above the estimate.
double Repair::baseline_peak(const Repaired& repaired, std::size_t host_class) const {
    const double peak = baseline_.peaks[host_class];
    const Loads& loads = repaired.loads[host_class];
    if (fresh_ != nullptr || problem_.model.peak(loads) <= peak) return peak;
    return std::max(peak, search_bound(problem_, problem_.classes[host_class], loads));
}

PeakLimits repair_limits(const Baseline& baseline, double good_enough, const ForwardingTables* keep) {
    const bool detours = baseline.paths == Paths::Detours;
    return {.good_enough = good_enough,
            .detours = detours,
            .is_levelled = detours && !baseline.has_formula,
            .keep = keep};
}

Repaired Repair::replace_broken(Solution start) const {
    Repaired repaired{std::move(start)};
    Routes& routes = *repaired.solution.routes;
    routes.tables = old_.tables();
    for (const Destination& to : old_.destinations()) {
        if (!old_.is_new(to) || is_built_anew(to)) continue;
        if (fresh_ == nullptr) {
            routes.use_shortest_tree(to);
        } else {
            std::ranges::copy(fresh_->tree(to), routes.tree(to).begin());
        }
    }
    old_.clear_unsound(routes.tables, &routes.rule);
    Loads unused(problem_.graph.channel_count());
    TreeRepair repair(routes, unused, false);
    for (const Destination& to : problem_.management) repair.repair(to, old_.tables().toward(to.lid));
    for (const HostClass& hosts : problem_.classes) repaired.loads.push_back(fill_in(routes, hosts));

    repaired.is_unchanged = routes.tables == old_.tables();
    for (std::size_t i = 0; i < problem_.classes.size() && !repaired.is_unchanged; ++i)
        lower_peak(routes, problem_.classes[i], repaired.loads[i],
                   repair_limits(baseline_, baseline_peak(repaired, i), &old_.tables()));
    serve_classes(repaired, {detours_, baseline_.served, &old_.tables(), repaired.is_unchanged});
    return repaired;
}

void Repair::serve_classes(Repaired& repaired, const LevellingLimits& limits) const {
    if (problem_.demand.possible().classes.empty()) return;
    Routes& routes = *repaired.solution.routes;
    repaired.solution.served = level_classes(routes, limits);
    for (std::size_t i = 0; i < problem_.classes.size() && !limits.moves_nothing; ++i)
        repaired.loads[i] = loads_of(routes, problem_.classes[i]);
}

// A formula has a place for a new host; otherwise its tree is fitted to the present loads.
bool Repair::is_built_anew(const Destination& to) const {
    return old_.is_new(to) && !baseline_.has_formula && problem_.fabric().endpoints()[to.endpoint].is_host();
}

Loads Repair::fill_in(Routes& routes, const HostClass& hosts) const {
    Loads loads = loads_of(routes, hosts);
    TreeRepair repair(routes, loads, detours_);
    HostClass added;
    for (const Destination& to : hosts) {
        if (is_built_anew(to)) {
            added.push_back(to);
        } else {
            repair.repair(to, old_.tables().toward(to.lid));
        }
    }
    loads = loads_of(routes, hosts);
    add_destinations(routes, added, detours_, loads);
    return loads;
}

Repaired Repair::improve(const Repaired& repaired, double tolerance) const {
    const Solution& start = repaired.solution;
    Repaired better{{start.strategy, std::make_unique<Routes>(*start.routes), start.backbone},
                    repaired.loads};
    Routes& routes = *better.solution.routes;
    for (std::size_t i = 0; i < problem_.classes.size(); ++i) {
        const HostClass& hosts = problem_.classes[i];
        Loads& loads = better.loads[i];
        const double aim = baseline_peak(better, i);
        if (!old_.gained_links().empty()) {
            // They first relieve the channels above the baseline, and then any that carry more than they do.
            const PeakLimits any{.detours = detours_};
            EntryMover mover(routes, loads, any);
            for (const double above : {aim, 0.0}) {
                for (const Destination& to : hosts) mover.draw_onto(old_.gained_links(), to, above);
            }
            lower_peak(routes, hosts, loads, repair_limits(baseline_, aim, &old_.tables()));
        }
        const double highest = tolerated_peak(problem_, aim, tolerance);
        if (minds_all_pairs() && problem_.model.peak(loads) > highest)
            lower_peak(routes, hosts, loads, repair_limits(baseline_, (aim + highest) / 2));
    }
    serve_classes(better, {detours_, baseline_.served});
    return better;
}

}  // namespace ibweave
