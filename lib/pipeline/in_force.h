// What the switches hold when a change begins, in the indices of the fabric as it is now.
#pragma once

#include <functional>

#include "fabric/sides.h"
#include "fabric/update_plan.h"

namespace ibweave {

struct InForce {
    // Stored tables of `before`, for the switches and ports that `now` still has, without multicast.
    static InForce carried(const Fabric& before, const Tables& tables, const Fabric& now);

    // The SL2VL maps that a change to `target` starts from. A turn to a host cannot close a loop, and one
    // from or to a new cable has carried nothing, so those have the map of `target` at once. But a new host
    // starts on the old routes, so it gets the old map for packets that start at its switch.
    Sl2VlTables maps_toward(const Fabric& fabric, const Sl2VlTables& target) const;

    // Maps bear on credit loops only where a rule may have several layers.
    bool has_guessed_maps_for(unsigned layers) const { return has_guessed_maps && layers > 1; }
    bool has_unknowns_for(unsigned layers) const {
        return !hindrances.doubts.empty() || has_guessed_maps_for(layers);
    }

    Tables tables;
    std::vector<bool> is_new;              // by channel: its cable has carried nothing yet
    std::vector<bool> has_unknown_maps{};  // by channel, or empty; those are taken to be the target's
    Hindrances hindrances{};
    bool has_guessed_maps = false;  // of a fixed switch, which did not let them be read
    std::vector<PortKey> marked_as_drained{};
};

// Cuts a multicast tree back to the cables between switches that `stays` allows. The `stale` switches keep
// their ports, and get no packet that they could pass on to a switch.
void cut_back(const Fabric& fabric, std::vector<ChannelId>& ports,
              const std::function<bool(ChannelId)>& stays, const std::vector<SwitchId>& stale);
// Adds to a tree the ports of `held` that the fixed and the stale switches may keep, in any group, and cuts
// it back from the stale ones.
void add_stuck_ports(const Fabric& fabric, const MulticastTables& held, const Hindrances& hindrances,
                     std::vector<ChannelId>& ports);
// The result ascends.
void add_ports(std::vector<ChannelId>& ports, std::span<const ChannelId> more);

}  // namespace ibweave
