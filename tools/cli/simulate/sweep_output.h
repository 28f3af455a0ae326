// The results of endless traffic, for people and for scripts.
#pragma once

#include "closed_loop/closed_loop.h"
#include "sim/traffic.h"
#include "tools/cli/simulate/run_output.h"

namespace ibweave {

// The same traffic at one or more offered loads, ascending.
struct LoadSweep {
    const SimSetting& setting;
    const sim::Traffic& traffic;
    std::string traffic_name;
    bool lists_flows = false;
    std::vector<sim::SimResult> runs{};
    std::vector<std::vector<TimedAction>> actions{};  // by run; empty without the controller

    std::vector<NamedRun> named_runs() const;
};

std::string sweep_text(const LoadSweep& sweep);
nlohmann::ordered_json sweep_json(const LoadSweep& sweep);
// Throughput and latency against the offered load.
std::string sweep_svg(const LoadSweep& sweep);

}  // namespace ibweave
