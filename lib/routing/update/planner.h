// Orders a change of tables into stages of which every subset is safe. The method is our own; see
// docs/rerouting.md.
#pragma once

#include <optional>

#include "fabric/update_plan.h"

namespace ibweave {

// No stage has a forwarding loop or a credit loop of host traffic, and only a Blank stage breaks a route.
UpdatePlan plan_stages(const Transition& transition);
// Nothing if that plan blanks entries, unless it begins with a loop. It stops as soon as it knows.
std::optional<UpdatePlan> plan_without_blanking(const Transition& transition);

// The same from tables without a loop. It tries one order only, and takes fewer stages, since repairs and
// moves go together.
std::optional<std::vector<Stage>> plan_leg(const Transition& transition);

// One Blank stage that ends the loops of the tables in force and does no more, or none if they have no loop.
UpdatePlan plan_to_end_loops(const Transition& transition);

}  // namespace ibweave
