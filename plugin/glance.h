// What OpenSM knows, and raises no event for.
#pragma once

#include <optional>

#include "manager/status.h"
#include "plugin/opensm_api.h"

namespace ibweave {

struct Glance {
    // Those that a master has found, or the master that a standby polls.
    std::vector<Status::OtherManager> others;
    // Whether the last sweep found an engine that routes. Nothing while one is under way after a refusal.
    std::optional<bool> has_routed{};
};

// It never waits for OpenSM's lock, and gives nothing while that is taken.
std::optional<Glance> glance_at(osm_opensm_t& osm);

}  // namespace ibweave
