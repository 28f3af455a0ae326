// The check that every plan passes before it is sent. It shares no logic with the planner.
#pragma once

#include <string>

#include "fabric/update_plan.h"

namespace ibweave {

// Pairs are ordered host pairs, split evenly over the destination's LIDs.
struct PlanVerdict {
    std::string fault;          // empty if every subset of every stage is safe
    std::uint64_t entries = 0;  // that end on another port than they began on
    double pairs = 0;           // all of them
    double repaired_pairs = 0;  // were lost before, and arrive after
    double moved_pairs = 0;     // arrived before, and do after by other cables
    double dark_pairs = 0;      // arrived before, and may be lost in the worst stage

    double moved_share() const { return pairs > 0 ? moved_pairs / pairs : 0; }
};

// A stage is safe if no mix of its old and new entries has a forwarding loop or, on any mix of SLs, a credit
// loop of host traffic, and if it breaks no route. A Blank stage may break routes, and may begin with a loop.
PlanVerdict check_plan(const Transition& transition, const UpdatePlan& plan);

}  // namespace ibweave
