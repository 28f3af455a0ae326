// Plain tables for tests that need some, made without any engine.
#pragma once

#include "fabric/tables.h"

namespace ibweave {

// Routes every LID along shortest paths, taking equal ports in turn from LID to LID. Deadlock-free for host
// traffic on a fat tree, and not on a ring of five.
Tables shortest_path_tables(const Fabric& fabric);

}  // namespace ibweave
