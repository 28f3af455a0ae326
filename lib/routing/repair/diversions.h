// Single entries that are set for the load that was measured. They lie over the finished tables, so that
// taking one back restores what was there.
#pragma once

#include <vector>

#include "fabric/update_plan.h"
#include "routing/trees/routes.h"

namespace ibweave {

// For a host's first LID. By GUIDs, so it holds from one sweep's fabric to the next.
struct Diversion {
    Guid at{};
    Guid to{};  // of the port
    Port port{};
    bool operator==(const Diversion&) const = default;
};

// Sets one entry of the tree toward `destination`, unless a route would then be lost, illegal or much longer.
bool try_to_divert(const SwitchGraph& graph, const TurnRule& rule, Tree tree, SwitchId destination,
                   SwitchId at, Port port);

// In their order, as far as the fabric and the rule still allow. Returns the writes that undo them.
Stage divert(const SwitchGraph& graph, const TurnRule& rule, const std::vector<Diversion>& diversions,
             ForwardingTables& tables);

}  // namespace ibweave
