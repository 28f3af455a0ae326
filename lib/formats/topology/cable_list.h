// The cabling plan that an installer follows: CSV with a row for each cable, and nodes known by name.
#pragma once

#include <string>

#include "fabric/fabric.h"

namespace ibweave {

// As many rows as a spreadsheet has.
inline constexpr std::size_t kMaxListedCables = 1 << 20;

// Switch by switch in order of name, and port by port. Aggregation nodes have no cable to lay.
std::string cable_list_text(const Fabric& fabric);

}  // namespace ibweave
