// D-mod-K (Zahavi 2010): a switch at level l sends destination d up by floor(d / (w1...wl)) mod (w *
// p).
#pragma once

#include <vector>

#include "routing/trees/routes.h"
#include "topology/tree/fat_tree.h"

namespace ibweave {

// The hosts by leaf and port, as the formula numbers them. kNone keeps the place of an absent host, so that
// one host's absence renumbers no other.
std::vector<EndpointId> number_hosts(const Problem& problem, const FatTree& tree, const HostClass& hosts);

// Where a cable that the formula calls for is missing, spreads its routes over the other minimal ones.
void apply_dmodk(Routes& routes, const FatTree& tree, const HostClass& hosts);

}  // namespace ibweave
