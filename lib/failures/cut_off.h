#pragma once

#include "failures/loss.h"

namespace ibweave::failures {

// The hosts that each loss parts from the piece with most hosts, a lost switch's own among them.
ByLoss<unsigned> hosts_cut_off(const Fabric& fabric);

}  // namespace ibweave::failures
