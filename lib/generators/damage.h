#pragma once

#include "generators/generate.h"

namespace ibweave::generators {

// The plan less the switches, cables and hosts that `faults` asks for. Its switches must be connected.
FabricPlan damaged(const FabricPlan& plan, const Faults& faults);

}  // namespace ibweave::generators
