// An inspection in words.
#pragma once

#include "cabling/inspection.h"
#include "fabric/finding.h"

namespace ibweave::cabling {

// The worst kind first. Empty if nothing is odd.
Findings findings_of(const Fabric& fabric, const Inspection& inspection);
// What the inspection cannot tell, or has passed over.
std::vector<std::string> caveats(const Fabric& fabric, const Inspection& inspection);

// "A port 1 to B port 2 runs at 1xHDR, not 4xHDR"
std::string slow_words(const FabricPlan& plan, CableId id, LinkRate due);
// "\"gpu01\" has 3 of 4 adapters: mlx5_2 is missing"
std::string missing_rail_words(const InferredServer& server);
std::string crossed_rail_words(const Fabric& fabric, const CrossedRail& crossed);

}  // namespace ibweave::cabling
