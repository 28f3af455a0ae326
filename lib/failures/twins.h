// Parts whose loss leaves the same fabric, but for GUIDs and port numbers.
#pragma once

#include "failures/loss.h"
#include "routing/problem.h"

namespace ibweave::failures {

// Two switches, or two cables, get the same number only if a symmetry that has been checked maps one on the
// other. It keeps the hosts of each switch, their roles, and the rate and state of each cable. The search is
// bounded, so it may miss twins.
ByLoss<unsigned> find_twins(const Fabric& fabric, const Roles& roles);

}  // namespace ibweave::failures
