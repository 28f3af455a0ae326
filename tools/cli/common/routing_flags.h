// The flags that say what to route and how, and the loading of all that they name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/options.h"
#include "frontend/tables_in_use.h"
#include "pipeline/engine.h"
#include "tools/cli/common/conf_flags.h"
#include "tools/cli/common/inputs.h"

namespace ibweave {

struct RoutingFlags {
    Inputs inputs;
    std::vector<std::string> engines{"weave"};
    std::string from;
    std::vector<std::string> without;
    ConfFlags conf;
    Options options;
    bool progress = false;
};

// FABRIC and --json among them.
void add_routing_flags(CLI::App& app, RoutingFlags& flags);

struct RoutingTask {
    Fabric fabric{};  // less the parts of --without, and with those of the drain file unhealthy
    std::vector<Engine> engines{};
    Request request{};
    std::optional<TablesInUse> in_use{};

    std::optional<Previous> previous() const {
        return in_use ? std::optional(in_use->as_previous()) : std::nullopt;
    }
};

// Prints its warnings.
RoutingTask load_routing_task(const RoutingFlags& flags);

}  // namespace ibweave
