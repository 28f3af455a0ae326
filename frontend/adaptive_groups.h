#pragma once

#include <filesystem>

#include "fabric/port_groups.h"
#include "fabric/tables.h"
#include "formats/warnings.h"

namespace ibweave {

// Under the turn rule that is stored with the tables at `path`. For tables without one it is the rule that
// `weave` would take, with a warning.
PortGroups adaptive_groups(const Fabric& fabric, const Tables& tables, const std::filesystem::path& path,
                           Warnings& warnings);

}  // namespace ibweave
