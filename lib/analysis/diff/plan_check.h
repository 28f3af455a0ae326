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
    std::vector<std::pair<SwitchId, Lid>>
        dark_routes{};      // the first few of that stage: from where, and to where
    bool has_loop = false;  // of either kind, in some mix

    double moved_share() const { return pairs > 0 ? moved_pairs / pairs : 0; }
};

// What a check lets pass. Each allows more than the one before.
enum class Lenience : std::uint8_t {
    None,
    CreditLoops,  // on the way to tables that have one themselves
    All,          // for a change that others send, of which only the figures are wanted
};

// A stage is safe if no mix of its old and new entries has a forwarding loop or, on any mix of SLs, a credit
// loop of host traffic, and if it breaks no route. A Blank stage may break routes, and may begin with a loop.
PlanVerdict check_plan(const Transition& transition, const UpdatePlan& plan,
                       Lenience lenience = Lenience::None);

// What may happen when all entries are sent at once, as OpenSM does.
PlanVerdict check_unstaged(const Transition& transition);

}  // namespace ibweave
