// The names by which schedulers and launchers know the hosts.
#pragma once

#include <optional>
#include <string>

#include "fabric/fabric.h"

namespace ibweave::report {

inline constexpr std::size_t kLongestSlurmName = 63;

bool is_slurm_letter(char letter);
// Hosts describe their adapters as "HOSTNAME DEVICE". This is the name without its domain, or nothing if the
// description does not start with one.
std::optional<std::string> host_name(const std::string& description);

}  // namespace ibweave::report
