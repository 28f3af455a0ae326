// Writes the topology format of ibnetdiscover, which is also that of ibsim's descriptions.
#pragma once

#include <string>

#include "fabric/plan.h"

namespace ibweave {

// As `ibnetdiscover -f` would print the plan.
std::string ibnetdiscover_text(const FabricPlan& plan);

// A description that ibsim 0.10 loads with the plan's switch and port GUIDs, LIDs and rates. ibsim adds the
// port number to an adapter's node GUID, so that one is chosen to suit. It knows no speed above HDR: faster
// fabrics are slowed, keeping the order of speeds. An adapter whose port 1 is cabled comes first, for the
// subnet manager. Nodes are called by node_id().
std::string ibsim_text(const FabricPlan& plan);
// The same with the plan's own rates, whether or not ibsim knows them.
std::string unslowed_ibsim_text(const FabricPlan& plan);

// S-0002c90200000010, with H for an adapter and R for a router.
std::string node_id(const Node& node);

}  // namespace ibweave
