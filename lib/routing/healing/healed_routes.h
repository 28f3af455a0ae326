// Replaces the entries that dead channels have broken, and no others. The work follows the damage.
#pragma once

#include "routing/healing/tree_healer.h"

namespace ibweave {

struct HealedRoutes {
    HealingStages stages;
    TurnOrder order;            // with the turns of the old routes, and of the new
    std::vector<bool> is_gone;  // by switch: all its cables are dead, and it is given up
};

// The routes between hosts must keep to the graph's links.
struct QuietRoutes {
    const SwitchGraph& graph;
    const ForwardingTables& tables;
    const std::vector<double>& load;  // by channel
    const TurnRule& rule;             // that they were made under
    const TurnOrder& order;           // with the turns in use; it may allow more than the rule
};

// Under the order as it is or, failing that, with as few new turns as it finds. Nothing if hosts find no
// route, whose switch is not gone.
std::optional<HealedRoutes> heal_routes(const QuietRoutes& routes, const std::vector<bool>& is_dead);

}  // namespace ibweave
