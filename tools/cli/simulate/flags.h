// What `ibweave simulate` is told.
#pragma once

#include "control/measures.h"
#include "sim/options.h"
#include "sim/traffic.h"
#include "tools/cli/common/inputs.h"
#include "tools/cli/common/job_flags.h"

namespace ibweave {

struct SimulateArguments {
    Inputs inputs;
    std::string traffic = "uniform";
    std::string flows;
    JobFlags jobs;
    sim::Pattern pattern;
    std::vector<double> loads{1};
    bool sweep = false;
    std::optional<unsigned> sl;

    std::string collective;
    std::vector<std::uint64_t> sizes{4 << 10, 64 << 10, 1 << 20, 16 << 20};
    std::string goal;
    std::string loggp;

    // Every combination of these is run. Without engines, the tables are those given.
    std::vector<std::string> engines, lanes;
    sim::SimOptions options;  // those that all share
    std::vector<std::string> queues{options.queues}, flow_controls{options.flow_control},
        congestion_controls{options.congestion_control};
    std::vector<unsigned> buffers_kib{options.buffer_bytes / 1024};
    std::vector<std::uint64_t> seeds{options.seed};
    bool qos = false;

    std::string opensm_conf;
    std::vector<std::string> cc_options;
    bool adaptive = false;
    control::ControlOptions control;
    unsigned poll = 2000;

    std::string csv, plot, timeline, timeline_plot;
    bool progress = false;
    unsigned threads = 0;

    // Of engines, lanes, models and seeds.
    double combinations() const;
};

void add_simulate_flags(CLI::App& app, SimulateArguments& arguments);
// After parsing: refuses flags that would have no effect, and fills in what follows from the others.
void settle_simulate_arguments(SimulateArguments& arguments, const CLI::App& parsed);

}  // namespace ibweave
