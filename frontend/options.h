// The options that `ibweave route` and the plugin's `event_plugin_options` share.
#pragma once

#include <string>
#include <vector>

#include "control/measures.h"
#include "inputs/operator_files.h"
#include "manager/manager_options.h"
#include "pipeline/request.h"

namespace CLI {
class App;
}

namespace ibweave {

struct Options {
    RouteOptions routing{};
    std::string engine_file{};
    std::string drain_file{};
    WorkloadFiles workload_files{};

    // The plugin's alone.
    SendingOptions sending{};
    FlapLimits flaps{};
    bool guards = false;
    std::string socket{};  // empty for the usual one
    std::string status_file{};
    std::string metrics_file{};
    control::ControlOptions control{};
};

void add_workload_options(CLI::App& arguments, WorkloadFiles& files);
// The shared options, with those above.
// The values of --lanes.
const std::map<std::string, PathSlScheme>& lane_mappings();
void add_route_options(CLI::App& arguments, Options& options);
// --control and --control-polls, which `simulate` has too.
void add_control_options(CLI::App& arguments, control::ControlOptions& options, const char* help);

// Those of add_route_options. Throws Error.
Options parse_route_options(const std::string& text);
// All plugins share one string, so words that are not ours only get a warning. A bad value leaves that one
// option at its default, with a warning.
Options parse_plugin_options(const std::string& text, std::vector<std::string>& warnings);

}  // namespace ibweave
