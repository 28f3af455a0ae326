// An inspection in words.
#pragma once

#include "cabling/inspection.h"

namespace ibweave::cabling {

// All the faults of one kind.
struct FaultGroup {
    std::string title;                             // "2 missing cables (inferred)"
    std::vector<std::vector<std::string>> faults;  // the lines of each
};

// The worst kind first. Empty if nothing is odd.
std::vector<FaultGroup> fault_groups(const Fabric& fabric, const Inspection& inspection);
// What the inspection cannot tell, or has passed over.
std::vector<std::string> caveats(const Inspection& inspection);

}  // namespace ibweave::cabling
