// The faults of cabling in a Dragonfly or Megafly. Any switch of a group could hold a global cable, so one is
// blamed only where the numbers of global cables on the switches single it out.
#pragma once

#include "topology/groups/groups.h"

namespace ibweave {

struct GroupCabling {
    Miscabling faults;
    std::size_t unplaced = 0;  // switches and global cables that are too few or too many, somewhere
    bool has_excess = false;   // some of those are too many, so a cable may be misplaced
    unsigned trunk = 0;        // the usual number of cables between two groups
};

GroupCabling audit_groups(const SwitchGraph& graph, const Groups& groups);

}  // namespace ibweave
