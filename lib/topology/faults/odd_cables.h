// Finds cables that may be misplaced, without knowing the topology. In a regular one, each cable lies on as
// many short cycles as many others do. A misplaced cable lies on fewer or, where there are none, makes some.
#pragma once

#include "topology/miscabling.h"

namespace ibweave {

struct OddCables {
    SwitchPairs pairs;       // the oddest first; empty when none stand out
    bool is_sparse = false;  // most cables lie on no triangle or square, as in a KNS
};

OddCables find_odd_cables(const SwitchGraph& graph);

}  // namespace ibweave
