// An engine that was written against include/ibweave/engine.h, as one of the pipeline's.
#pragma once

#include "ibweave/engine.h"
#include "pipeline/engine.h"

namespace ibweave {

// Throws Error if it lacks its function, or its name is malformed or one of ours.
Engine outside_engine(const v1::Engine& given);

}  // namespace ibweave
