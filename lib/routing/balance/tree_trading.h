// Hosts on one switch can trade their trees, which leaves the load of the whole as it is.
#pragma once

#include "routing/trees/routes.h"

namespace ibweave {

// Trades so that each class of hosts is spread too. The largest class takes the trees that are left.
void trade_trees_between_classes(Routes& routes);

// Between two hosts of one switch, for all the LIDs that both have.
void trade_trees(Routes& routes, const Destination& one, const Destination& other);

}  // namespace ibweave
