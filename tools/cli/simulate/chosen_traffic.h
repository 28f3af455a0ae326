// From the flags of `ibweave simulate` to who sends to whom. Each prints its warnings.
#pragma once

#include "sim/ranks/rank_places.h"
#include "tools/cli/simulate/flags.h"

namespace ibweave {

sim::Traffic chosen_traffic(const SimulateArguments& arguments, const Fabric& fabric);
std::string traffic_name(const SimulateArguments& arguments, const sim::Traffic& traffic);

// Those that have a rail. If none is named, one in which each host is a server.
std::vector<Job> chosen_jobs(const SimulateArguments& arguments, const Fabric& fabric);
// One rank on each server of that one job.
sim::RankPlaces chosen_places(const SimulateArguments& arguments, const Fabric& fabric, std::size_t ranks);

}  // namespace ibweave
