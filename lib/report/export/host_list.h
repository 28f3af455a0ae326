// Names in the short form that Slurm reads.
#pragma once

#include <string>
#include <vector>

namespace ibweave::report {

// "node[01-03,07],login1". The names must be safe for Slurm.
std::string host_list(std::vector<std::string> names);

}  // namespace ibweave::report
