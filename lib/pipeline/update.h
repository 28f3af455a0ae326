// From the tables in force to new ones: a plan that has passed its check, and what it costs.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/plan_check.h"
#include "pipeline/routing_state.h"

namespace ibweave {

struct Update {
    UpdatePlan plan;
    PlanVerdict verdict;

    // Those that send something.
    std::size_t stage_count() const;
    // "3 stages, 120 entries; 0.40% of host pairs moved, 96 repaired, 0 dark"
    std::string summary() const;
    // Of a loop at the start, and of pairs that go dark.
    std::vector<std::string> warnings() const;
};

// The direct way if no pair goes dark on it, and otherwise that by waypoints, if fewer do. Throws Error if it
// finds no safe plan.
Update plan_update(const Transition& transition);
// Nothing unless the direct way is safe, and no pair goes dark on it.
std::optional<Update> plan_directly(const Transition& transition);
// For tables with a credit loop. No stage has a forwarding loop. Throws Error if its check fails.
Update plan_toward_unsafe(const Transition& transition);
// As plan_update() between stored tables, each with its own fabric. Multicast is left out.
Update plan_between(const Previous& before, const Previous& after);

}  // namespace ibweave
