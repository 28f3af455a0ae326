// Tables that others have made: another engine, or an earlier run. They get all that ours have: a verdict, a
// turn rule, a multicast tree and a plan.
#pragma once

#include "pipeline/finishing.h"

namespace ibweave {

// Throws Refusal if they are not fit for their use, and Error if no safe way leads to them.
Routing take_given(const Setting& setting, const GivenTables& given);

}  // namespace ibweave
