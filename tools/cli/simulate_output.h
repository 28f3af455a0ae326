// The results of `ibweave simulate`, for people and for scripts.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "sim/simulate.h"

namespace ibweave {

// The same traffic at one or more offered loads, ascending.
struct LoadSweep {
    const Fabric& fabric;
    const sim::Traffic& traffic;
    std::string traffic_name;
    bool lists_flows = false;
    bool tables_have_loop = false;
    sim::SimOptions options;
    std::vector<sim::SimResult> runs;
};

std::string sweep_text(const LoadSweep& sweep);
nlohmann::ordered_json sweep_json(const LoadSweep& sweep);
// Throughput and latency against the offered load.
std::string sweep_svg(const LoadSweep& sweep);

}  // namespace ibweave
