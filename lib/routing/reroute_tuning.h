// The thresholds and limits on work of a change of tables.
#pragma once

#include <cstddef>

namespace ibweave {

struct RerouteTuning {
    // A plan that has looked at so many entries before its first blank is not tried in other orders.
    static constexpr std::size_t kEffortForOtherOrders = 3'000'000;
    // Rerouting. With this share of new hosts the cluster is booting, and must end nearer to a full routing
    // than the usual threshold allows.
    double mass_boot_share = 1.0 / 16;
    double usual_threshold = 1.1;
    double threshold_in_mass_boot = 1.01;
    // Tables of unknown origin are taken for another engine's above this times the fresh peak load.
    double foreign_above = 1.5;
    // Or if more than this share of their entries break the likeliest of our rules.
    double own_tables_stray = 0.25;
    // They were made for another root than the operator's if more than this share break its rule.
    double same_root_stray = 0.1;

    // The entries that the search among rule variants may inspect.
    std::size_t variants_effort = 20'000'000;
    // The links that the search for a multicast tree beside tables of unknown origin may try.
    std::size_t implied_tree_effort = 100'000;
    // How many more are tried where the likeliest would make pairs go dark, and the entries that they may
    // have together: each costs a repairing and a plan.
    std::size_t rules_in_reserve = 6;
    std::size_t reserve_effort = 1'000'000;

    std::size_t sampled_entries = 2'000'000;
    bool operator==(const RerouteTuning&) const = default;
};

}  // namespace ibweave
