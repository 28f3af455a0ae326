// From the tables in force to new ones: a plan that has passed its check, and what it costs.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/plan_check.h"

namespace ibweave {

struct Update {
    UpdatePlan plan;
    PlanVerdict verdict;
    std::string setback;  // why all entries are blanked, if the planner failed

    // "3 stages, 120 entries; 0.40% of host pairs moved, 96 repaired, 0 dark"
    std::string summary() const;
    // Of a loop at the start, of a failed plan, and of pairs that go dark.
    std::vector<std::string> warnings() const;
};

// Throws Error if not even blanking all entries is safe.
Update plan_update(const Transition& transition);
// The same between stored tables, each with its own fabric. Multicast is left out.
Update plan_between(const Fabric& before, const Tables& from, const Fabric& after, const Tables& to);
// Whether the plan of plan_update() blanks entries, other than to end a loop that is there at the start. It
// is quicker to tell.
bool needs_blanking(const Transition& transition);

// Tables of `before`, for the switches and ports that `now` still has, without multicast. A turn from or to a
// new cable has carried nothing, and gets the SL2VL map of `target`. But a new host starts on the old routes,
// so it gets the old map for packets that start at its switch.
Tables carried_over(const Fabric& before, const Tables& tables, const Fabric& now, const Sl2VlTables& target);

}  // namespace ibweave
