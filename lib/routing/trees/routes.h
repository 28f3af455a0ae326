// Forwarding tables in the making, and what all steps that work on them share.
#pragma once

#include <array>

#include "fabric/forwarding_tables.h"
#include "routing/trees/shortest_trees.h"

namespace ibweave {

// From a switch to that of a destination.
struct SwitchPath {
    std::array<ChannelId, kMaxSwitchHops> channels;
    unsigned length = 0;

    const ChannelId* begin() const { return channels.data(); }
    const ChannelId* end() const { return channels.data() + length; }
};

struct Routes {
    // Management destinations are routed at once; hosts are left to the caller. Throws Mismatch.
    Routes(const Problem& routed, TurnRule turn_rule);

    // The same rule and shortest trees, for tables that the caller brings.
    Routes without_entries() const { return {problem, rule, shortest}; }

    const SwitchGraph& graph() const { return problem->graph; }
    Tree tree(const Destination& to) { return tables.toward(to.lid); }
    ConstTree tree(const Destination& to) const { return tables.toward(to.lid); }
    void use_shortest_tree(const Destination& to);

    // How much a link at `at` repeats the routes to the other LIDs of the same port: a shared next switch
    // counts for more than all shared cables.
    unsigned overlap(const Destination& to, SwitchId at, ChannelId channel) const;

    const Problem* problem;
    TurnRule rule;
    ShortestTrees shortest;
    ForwardingTables tables;

private:
    Routes(const Problem* routed, TurnRule turn_rule, ShortestTrees trees)
        : problem(routed), rule(std::move(turn_rule)), shortest(std::move(trees)) {}
};

}  // namespace ibweave
