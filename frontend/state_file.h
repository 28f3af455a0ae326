// ibweave-basis.json, which lets `route --from` and a restarted plugin go on as the plugin does from its last
// sweep.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "formats/text/warnings.h"
#include "pipeline/routing_state.h"

namespace ibweave {

struct StoredState {
    Fabric fabric;  // with the cables that were drained marked, which no topology file tells
    RoutingState state;
};

std::string state_text(const Fabric& fabric, const RoutingState& state);

// Nothing if there is no such file. One that is damaged, or of another fabric, gives nothing and a warning:
// the tables alone are enough to reroute from.
std::optional<StoredState> read_state(const std::filesystem::path& file, const Fabric& fabric,
                                      Warnings& warnings);

}  // namespace ibweave
