// Throughput over time. `lists_flows`: the streams are the lines of a file, and each gets a series if they
// are few.
#pragma once

#include "tools/cli/simulate/run_output.h"

namespace ibweave {

std::string timeline_csv(const std::vector<NamedRun>& runs, bool lists_flows);
std::string timeline_svg(const NamedRun& run, bool lists_flows);

}  // namespace ibweave
