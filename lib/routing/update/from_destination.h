// The way to tables that can deadlock themselves, where no order keeps every stage free of credit loops.
#pragma once

#include "fabric/update_plan.h"

namespace ibweave {

// An entry changes only after all those ahead of it on its new route, so no packet circles and no route that
// stays is broken. Each entry of the new tables must arrive, or have no port.
UpdatePlan plan_from_destination(const Transition& transition);

}  // namespace ibweave
