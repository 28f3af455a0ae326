// Makes whole tables of the old ones, under a given rule.
#pragma once

#include "routing/balance/lower_peak.h"
#include "routing/repair/baseline.h"
#include "routing/repair/old_routes.h"

namespace ibweave {

struct Repaired {
    Solution solution;
    std::vector<Loads> loads{};  // by class of hosts
    bool is_unchanged = false;
};

// All that it is given must outlive it.
class Repair {
public:
    // `fresh` is null while the baseline is an estimate. A new host of a formula gets its tree from there.
    Repair(const Problem& problem, const OldRoutes& old, const Baseline& baseline, const Routes* fresh);

    // Keeps each old entry that works under the rule of `start`, and balances the new ones among themselves.
    Repaired replace_broken(Solution start) const;
    // Gives gained links their share. Other working routes move only while the peak load is above `tolerance`
    // times the baseline.
    Repaired improve(const Repaired& repaired, double tolerance) const;

    // False where hosts that cannot talk make up most of the pairs whose peak load the baseline has.
    bool minds_all_pairs() const { return !problem_.demand.possible().tenancy; }
    // The peak load that a class of hosts is compared with.
    double baseline_peak(const Repaired& repaired, std::size_t host_class) const;

private:
    void serve_classes(Repaired& repaired, const LevellingLimits& limits) const;
    bool is_built_anew(const Destination& to) const;
    Loads fill_in(Routes& routes, const HostClass& hosts) const;

    const Problem& problem_;
    const OldRoutes& old_;
    const Baseline& baseline_;
    const Routes* fresh_;
    bool detours_;
};

// The highest peak load that counts as within `tolerance` of the baseline's. In a small fabric one route more
// or less is a large fraction, and no reason to move others.
double tolerated_peak(const Problem& problem, double baseline_peak, double tolerance);

// How routes of the baseline's kind may move.
PeakLimits repair_limits(const Baseline& baseline, double good_enough,
                         const ForwardingTables* keep = nullptr);

}  // namespace ibweave
