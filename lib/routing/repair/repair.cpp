#include "routing/repair/repair.h"

#include <algorithm>

#include "routing/balance/bandwidth_sample.h"
#include "routing/balance/entry_mover.h"
#include "routing/balance/rounds.h"
#include "routing/balance/search_bound.h"
#include "routing/repair/tree_repair.h"

namespace ibweave {

Repair::Repair(const Problem& problem, const Baseline& baseline, const Routes* fresh,
               const std::vector<EndpointId>& host_order, const OldRoutes& old, bool minds_bandwidth)
    : problem_(problem),
      baseline_(baseline),
      fresh_(fresh),
      host_order_(host_order),
      old_(old),
      detours_(baseline.paths == Paths::Detours),
      is_mass_boot_(old.new_hosts() > 1 && old.new_hosts() >= problem.tuning.reroute.mass_boot_share *
                                                                  problem.fabric().hosts().size()),
      minds_bandwidth_(fresh != nullptr && (minds_bandwidth || is_mass_boot_)) {}

Repair::Outcome Repair::run(Routes& routes, double threshold) const {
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

    // A high threshold asks for quiet, in a wave too.
    Outcome outcome{.is_booting = is_mass_boot_ && threshold <= problem_.tuning.reroute.usual_threshold};
    if (outcome.is_booting) threshold = std::min(threshold, problem_.tuning.reroute.threshold_in_mass_boot);
    for (std::size_t i = 0; i < problem_.classes.size(); ++i) {
        const HostClass& hosts = problem_.classes[i];
        Loads loads = fill_in(routes, hosts);
        double fresh_peak = baseline_.peaks[i];
        if (fresh_ == nullptr && problem_.model.peak(loads) > fresh_peak)
            fresh_peak = std::max(fresh_peak, search_bound(problem_, hosts, loads));
        share_out(routes, hosts, loads, fresh_peak);
        outcome.is_balanced &= rebalance(routes, hosts, loads, fresh_peak, threshold) &&
                               matches_fresh_bandwidth(routes, hosts, threshold);
        outcome.peak_over_fresh =
            std::max(outcome.peak_over_fresh, problem_.model.peak(loads) / std::max(1.0, fresh_peak));
    }
    return outcome;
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

// Gained links first relieve the channels above the fresh peak, and then any that carry more than they do.
void Repair::share_out(Routes& routes, const HostClass& hosts, Loads& loads, double fresh_peak) const {
    if (old_.gained_links().empty()) return;
    const PeakLimits limits{.detours = detours_};
    EntryMover mover(routes, loads, limits);
    for (const double aim : {fresh_peak, 0.0}) {
        for (const Destination& to : hosts) mover.draw_onto(old_.gained_links(), to, aim);
    }
}

// Moves the new entries among themselves and, only if that is not enough after a change of links or a wave of
// hosts, working ones too.
bool Repair::rebalance(Routes& routes, const HostClass& hosts, Loads& loads, double fresh_peak,
                       double threshold) const {
    // In a small fabric one route more or less is a large fraction, and no reason to move others.
    const double highest =
        std::max(threshold * fresh_peak, fresh_peak + problem_.demand.toward_all().heaviest);
    PeakLimits limits{.good_enough = fresh_peak,
                      .detours = detours_,
                      .is_levelled = detours_ && !baseline_.has_formula,
                      .keep = &old_.tables()};
    if (lower_peak(routes, hosts, loads, limits).peak <= highest) return true;
    limits.good_enough = (fresh_peak + highest) / 2;
    limits.keep = nullptr;
    // Where a full routing is cheap, it first tells whether working routes need move at all.
    return (fresh_ != nullptr || limits.is_levelled) &&
           (is_mass_boot_ || !old_.gained_links().empty() || old_.has_lost_a_route()) &&
           lower_peak(routes, hosts, loads, limits).peak <= highest;
}

// Jobs are placed by the order of hosts, so shifts count too.
bool Repair::matches_fresh_bandwidth(const Routes& routes, const HostClass& hosts, double threshold) const {
    const auto matches = [&](const BandwidthSample& sample) {
        return sample.bandwidth(routes) * threshold >= sample.bandwidth(*fresh_);
    };
    return !minds_bandwidth_ || (matches(BandwidthSample::of_bisections(problem_, hosts)) &&
                                 matches(BandwidthSample::of_shifts(problem_, hosts, host_order_)));
}

}  // namespace ibweave
