// Other programs' view of a simulated subnet.
#pragma once

#include "tests/e2e/support/subnet.h"

namespace ibweave {

// Runs the ibweave command in `folder`.
Outcome run_ibweave(const ScratchFolder& folder, std::vector<std::string> arguments);

// Whether ibdmchk finds every route, and no credit loop, in the dumps in `folder`.
testing::AssertionResult ibdmchk_approves(const ScratchFolder& folder,
                                          const std::vector<std::string>& flags = {});

// The switches' forwarding tables, read from the switches themselves.
std::string programmed_lfts(const Ibsim& sim, const Fabric& fabric);

}  // namespace ibweave
