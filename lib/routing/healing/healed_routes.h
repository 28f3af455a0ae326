// Replaces the entries that dead channels have broken, and no others. The work follows the damage.
#pragma once

#include "routing/healing/tree_healer.h"

namespace ibweave {

struct HealedRoutes {
    HealingStages stages;
    TurnOrder order;  // with the turns of the old routes, and of the new
};

// The routes between hosts must keep to the graph's links.
struct QuietRoutes {
    const SwitchGraph& graph;
    const ForwardingTables& tables;
    const std::vector<double>& load;  // by channel
    const TurnRule& rule;             // that they were made under
    const TurnOrder& order;           // with the turns in use; it may allow more than the rule
};

// Under the order as it is or, failing that, with as few new turns as it finds. A switch whose cables are all
// dead is given up. Nothing if other hosts find no route.
std::optional<HealedRoutes> heal_routes(const QuietRoutes& routes, const std::vector<bool>& is_dead);

}  // namespace ibweave
