// Repairs one destination's tree after the fabric has changed, keeping each entry that still works.
#pragma once

#include <vector>

#include "routing/balance/loads.h"
#include "routing/repair/tree_audit.h"

namespace ibweave {

class TreeRepair {
public:
    // `loads` steer the choice of new entries, and grow by them, roughly.
    TreeRepair(Routes& routes, Loads& loads, bool detours);

    // Fills the destination's kNoPort entries, with those of `old` where they work again.
    void repair(const Destination& to, ConstTree old);

    // Replaces the entries that do not arrive legally, as far as that takes no change at the `fixed`
    // switches, which ascend. The others end as kNoPort.
    void repair_round(const Destination& to, ConstTree old, std::span<const SwitchId> fixed);

private:
    bool fill_gaps(const Destination& to, ConstTree old, std::span<const SwitchId> fixed = {});
    bool fill(const Destination& to, SwitchId at, Port old, bool may_wait);
    std::pair<unsigned, double> cost_by(const Destination& to, ChannelId first) const;

    Routes& routes_;
    const SwitchGraph& graph_;
    Loads& loads_;
    bool detours_;
    TreeAudit audit_;
    std::vector<SwitchId> gaps_;
};

}  // namespace ibweave
