// Makes whole tables of the old ones, under a given rule.
#pragma once

#include "routing/balance/loads.h"
#include "routing/repair/baseline.h"
#include "routing/repair/old_routes.h"

namespace ibweave {

// All that it is given must outlive it.
class Repair {
public:
    struct Outcome {
        bool is_balanced = true;
        double peak_over_fresh = 1;
        bool is_booting = false;
    };

    // With `minds_bandwidth`, and in a wave of hosts, balance takes in the bandwidth of the fresh routes too.
    // Without `fresh` routes the baseline is an estimate, for which working routes move only onto gained
    // links, or where a full routing needs rounds with detours.
    Repair(const Problem& problem, const Baseline& baseline, const Routes* fresh,
           const std::vector<EndpointId>& host_order, const OldRoutes& old, bool minds_bandwidth = false);

    // Keeps each old entry that works under the rule of `routes`, fills in the rest, and gives gained links
    // their share. Other routes move only to bring the peak load under `threshold` times the fresh one.
    Outcome run(Routes& routes, double threshold) const;

private:
    bool is_built_anew(const Destination& to) const;
    Loads fill_in(Routes& routes, const HostClass& hosts) const;
    void share_out(Routes& routes, const HostClass& hosts, Loads& loads, double fresh_peak) const;
    bool rebalance(Routes& routes, const HostClass& hosts, Loads& loads, double fresh_peak,
                   double threshold) const;
    bool matches_fresh_bandwidth(const Routes& routes, const HostClass& hosts, double threshold) const;

    const Problem& problem_;
    const Baseline& baseline_;
    const Routes* fresh_;
    const std::vector<EndpointId>& host_order_;
    const OldRoutes& old_;
    bool detours_;
    bool is_mass_boot_;  // so many hosts are new that the cluster is booting
    bool minds_bandwidth_;
};

}  // namespace ibweave
