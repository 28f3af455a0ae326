// Strategies that several engines share.
#pragma once

#include <vector>

#include "routing/balance/strategy.h"

namespace ibweave {

// One for each kind of Paths. `layers` above 1 frees each packet's first hop from a one-layer rule.
void add_strategies(std::vector<Strategy>& to, const Problem& problem, const std::string& name,
                    const std::function<TurnRule()>& rule, std::initializer_list<Paths> paths,
                    unsigned layers = 1);

// Up/down from the operator's root, or else from several central switches and in an order fitted to the
// shortest routes. It serves any graph.
void add_up_down(std::vector<Strategy>& to, const Problem& problem, unsigned layers, double tried_above = 0);

// Up/down that keeps to the levels of a tree.
void add_level_routing(std::vector<Strategy>& to, const Problem& problem, const std::vector<unsigned>& level);

// Adds any only for a tree with hosts above its leaves, whose routes must turn down and up again at many of
// those.
void add_hosts_last(std::vector<Strategy>& to, const Problem& problem);

}  // namespace ibweave
