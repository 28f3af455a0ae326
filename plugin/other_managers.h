#pragma once

#include <optional>

#include "manager/status.h"
#include "plugin/opensm_api.h"

namespace ibweave {

// Those that a master has found, or the master that a standby polls. It never waits for OpenSM's lock, and
// gives nothing while that is taken.
std::optional<std::vector<Status::OtherManager>> other_managers(osm_opensm_t& osm);

}  // namespace ibweave
