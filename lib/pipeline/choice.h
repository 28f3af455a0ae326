// Which tables a change leads to. choose() is the whole policy; Candidates only makes and measures them.
#pragma once

#include <optional>
#include <string>

#include "pipeline/route.h"

namespace ibweave {

// From the fewest changes to the most.
enum class Option : std::uint8_t {
    Keep,     // the tables in force, with the gaps beside fixed switches closed
    Repair,   // with their broken entries replaced
    Improve,  // with working entries moved too, under the same turn rule
    Fresh,    // a full routing
};

// What has happened since the tables in force were made.
struct Situation {
    bool has_new_roles = false;  // a GUID file has changed
    bool has_gained_links = false;
    bool is_whole_again = false;  // a regular fabric has all its cables back
    bool is_mass_boot = false;
    bool has_parts_out_of_use = false;
    Wish wish = Wish::None;
};

// Each option is made when it is first asked for.
class Candidates {
public:
    virtual ~Candidates() = default;

    virtual Situation situation() = 0;
    // False if the tables in force have entries that are broken, or that cross a drained part.
    virtual bool can_keep_all() = 0;
    // The factor by which its balance is worse than the baseline's, at least 1. Nothing if there is no such
    // candidate. `tolerance` tells how good is good enough.
    virtual std::optional<double> imbalance(Option option, double tolerance) = 0;
    // With its verdict and its plan. Null if either failed its check.
    virtual Routing* verified(Option option) = 0;
    // The same, but null too if its plan would take waypoints or let pairs go dark. That is quicker to tell.
    virtual Routing* within_direct_reach(Option option) = 0;
    // The same options, made without the stored rule. Null if there is none.
    virtual Candidates* from_entries_alone() = 0;
};

// Nothing if no candidate is safe, and can be reached safely.
std::optional<Routing> choose(Candidates& candidates, const Request& request);

}  // namespace ibweave
