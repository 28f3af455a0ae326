// The thresholds and limits on work of a change of tables.
#pragma once

#include <cstddef>

namespace ibweave {

struct RerouteTuning {
    // A plan that has looked at so many entries before its first blank is not tried in other orders.
    static constexpr std::size_t kEffortForOtherOrders = 3'000'000;
    // The entries of all waypoints of one change together. Planning holds up OpenSM, about 2 µs for each.
    static constexpr std::size_t kEntriesOfWaypoints = 20'000'000;
    // How many switches are tried as the root of a spanning tree beside given routes.
    static constexpr std::size_t roots_for_a_tree(std::size_t links) { return 1 + 100'000 / (links + 1); }

    // With this share of new hosts the cluster is booting, and must end nearer to a full routing than the
    // default threshold allows.
    double mass_boot_share = 1.0 / 16;
    double threshold_in_mass_boot = 1.01;
    // Tables without their routing state were made for another root than the operator's if more than this
    // share of their entries break its rule.
    double same_root_stray = 0.1;

    // The entries from which the share that a rule forbids is estimated.
    std::size_t sampled_entries = 2'000'000;
    // The entries that the search among rule variants may inspect.
    std::size_t variants_effort = 20'000'000;
    // How many more rules are tried where the nearest is out of reach, and the entries that they may have
    // together: each costs a repair and a plan.
    std::size_t rules_in_reserve = 6;
    std::size_t reserve_effort = 1'000'000;

    bool operator==(const RerouteTuning&) const = default;
};

}  // namespace ibweave
