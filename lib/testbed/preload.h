// Without libumad2sim.so an InfiniBand program talks to the host's real adapters, and the loader only warns
// when it cannot preload a library. So that is checked before each program starts.
#pragma once

#include "process/process.h"

namespace ibweave {

// $IBWEAVE_UMAD2SIM, or else where the distribution's ibsim package puts it.
std::filesystem::path umad2sim_library();

// Throws Error unless the loader would put umad2sim_library() into the program. Does not run the program.
void require_umad2sim(const Invocation& invocation, const ScratchFolder& folder);

}  // namespace ibweave
