// The routing state as ibweave-basis.json holds it. It lets `route --from` and a restarted plugin go on as
// the plugin does from its last sweep.
#pragma once

#include <optional>
#include <string>

#include "formats/text/warnings.h"
#include "pipeline/routing_state.h"

namespace ibweave {

inline constexpr std::size_t kLargestState = 64 << 20;

struct StateFile {
    std::string source;  // as messages name it
    std::string text;
};

struct StoredState {
    Fabric fabric;  // with the cables that were drained marked, which no topology file tells
    RoutingState state;
    std::optional<RoutingState> earlier{};  // where an unfinished change came from; only its rule counts
};

std::string state_text(const Fabric& fabric, const RoutingState& state);
// For a change that is about to begin. Whichever entries it has written when it is cut short, one of the two
// rules that it stores is theirs.
std::string unfinished_state_text(const Fabric& fabric, const RoutingState& state, const Previous* earlier);

// Nothing if it was written for other tables. A file that is damaged, or of another fabric, gives nothing and
// a warning: the tables alone are enough to reroute from.
std::optional<StoredState> state_for(const ForwardingTables& tables, const StateFile& file,
                                     const Fabric& fabric, Warnings& warnings);

}  // namespace ibweave
